#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint8_t> limit{this, "limit"};
    InPlace<std::uint8_t> samples{this, "samples"};

    void call() { clamp_samples(samples, limit[0]); }
};
