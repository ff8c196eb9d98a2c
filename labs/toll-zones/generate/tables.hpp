// Collects a generated map or set of traces, and hands it to the judge.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "../buffers.hpp"
#include "perflab/random.hpp"

struct MapTables {
    std::vector<SchemeRow> schemes;
    std::vector<Band> bands;
    std::vector<ZoneRow> zones;
    std::vector<std::uint32_t> ring_sizes;
    std::vector<Point> vertices;

    // To the last zone.
    void add_ring(std::span<const Point> ring) {
        ++zones.back().rings;
        ring_sizes.push_back(static_cast<std::uint32_t>(ring.size()));
        vertices.insert(vertices.end(), ring.begin(), ring.end());
    }

    void copy_to(Buffers& given) const {
        given.schemes.assign(schemes);
        given.bands.assign(bands);
        given.zones.assign(zones);
        given.ring_sizes.assign(ring_sizes);
        given.vertices.assign(vertices);
    }
};

struct TraceTables {
    std::vector<TraceRow> traces;
    std::vector<Permit> permits;
    std::vector<Fix> fixes;

    // Starts a trace, with permits for some of this many schemes.
    void add_trace(perflab::Random& random, std::size_t schemes) {
        const auto vehicle = static_cast<VehicleClass>(random.below(3));
        traces.push_back({vehicle, schemes > 0 && random.one_in(3) ? random.between(1, 3) : 0, 0});
        for (std::uint32_t permit = 0; permit < traces.back().permits; ++permit) {
            permits.push_back({random.below(schemes), random.below(128)});
        }
    }

    void add_fix(Fix fix) {
        ++traces.back().fixes;
        fixes.push_back(fix);
    }

    void copy_to(Buffers& given) const {
        given.traces.assign(traces);
        given.permits.assign(permits);
        given.fixes.assign(fixes);
        given.bills.resize(traces.size());
    }
};
