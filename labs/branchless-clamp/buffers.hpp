#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint8_t> limit{this, "limit"};
    InPlace<std::uint8_t> samples{this, "samples"};
};
