#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

// The producer pushes, and then the consumer pops. Each stops early at its first refusal.
struct Turn {
    std::uint32_t pushes;
    std::uint32_t pops;
};

// Depends on every event and on their order.
inline std::uint64_t checksum_with(std::uint64_t checksum, Event event) {
    return checksum * 0x9e3779b97f4a7c15 + event;
}

struct Buffers : perflab::BufferSet {
    Setup<std::uint32_t> capacity{this, "capacity"};
    Input<Event> events{this, "events"};
    // With no turns, both threads run freely until all events are through, which counts as one.
    Input<Turn> tried{this, "(pushes,pops) tried"};
    Output<Turn> succeeded{this, "(pushes,pops) done"};
    Output<Event> popped{this, "popped"};  // empty in timed cases, which have only the checksum
    Output<std::uint64_t> checksum{this, "checksum"};
};
