#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

// The map and the traces as flat tables. A count says how many rows of another table come next.
struct SchemeRow {
    std::uint32_t bands;
    std::uint32_t daily_cap;
    std::uint32_t weekly_cap;
    std::uint32_t permit_percent;
};

struct ZoneRow {
    std::uint32_t rings;
    std::uint32_t scheme;
    std::uint32_t priority;
    std::array<std::uint32_t, 3> entry_cents;
    std::uint32_t cents_per_minute;
};

struct TraceRow {
    VehicleClass vehicle;
    std::uint32_t permits;
    std::uint32_t fixes;
};

inline std::string to_text(const Bill& bill) {
    using perflab::show;
    return std::string("(") + show(bill.cents) + " cents, " + show(bill.entries) + " entries, " +
           show(bill.matches) + " matches, " + show(bill.zones) + " zones, " + show(bill.dropped) +
           " dropped)";
}

struct Buffers : perflab::BufferSet {
    Setup<SchemeRow> schemes{this, "schemes"};
    Setup<Band> bands{this, "bands"};
    Setup<ZoneRow> zones{this, "zones"};
    Setup<std::uint32_t> ring_sizes{this, "ring_sizes"};
    Setup<Point> vertices{this, "vertices"};
    Input<TraceRow> traces{this, "traces"};
    Input<Permit> permits{this, "permits"};
    Input<Fix> fixes{this, "fixes"};
    Output<Bill> bills{this, "bills"};
};
