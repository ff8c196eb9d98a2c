#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

// How far the log has got.
struct Progress {
    std::uint64_t packets;
    std::uint64_t bytes;
    std::uint64_t delay;

    bool operator==(const Progress&) const = default;
};

inline std::string to_text(const Progress& progress) {
    return std::to_string(progress.packets) + ":{" + std::to_string(progress.bytes) + "," +
           std::to_string(progress.delay) + "}";
}

// One packet's part in a checksum. It depends on the packet's place, and not on when it was read.
inline std::uint32_t checksum_of(const Packet& packet, std::uint32_t place) {
    return std::bit_cast<std::uint32_t>(packet) * (2 * place + 1);
}

struct Buffers : perflab::BufferSet {
    Setup<std::uint32_t> capacity{this, "capacity"};
    Input<Packet> appended{this, "appended"};
    Input<Progress> polls{this, "polled after"};
    Input<std::uint8_t> waits{this, "writer waits"};  // for each poll: 1 if it does
    // For each poll. A timed call leaves out what the writer added after the poll was due.
    Output<Progress> seen{this, "monitor saw"};
    // These two are empty in timed calls.
    Output<Packet> final_log{this, "final log"};
    Output<Packet> first_shown{this, "first span, read again"};
    Output<std::uint32_t> checksum{this, "checksum"};  // of each packet as it was first shown
};
