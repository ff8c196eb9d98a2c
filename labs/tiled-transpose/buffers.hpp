#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint32_t> pulses{this, "pulses"};
    Input<std::uint32_t> ranges{this, "ranges"};
    Input<std::uint8_t> by_pulse{this, "by_pulse"};
    Output<std::uint8_t> by_range{this, "by_range"};

    void call() { turn_corner(by_pulse, pulses[0], ranges[0], by_range); }
};
