#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint8_t> threshold{this, "threshold"};
    Input<Echo> echoes{this, "echoes"};
    Output<std::uint64_t> count{this, "count"};
    Output<Echo> kept{this, "kept"};
};
