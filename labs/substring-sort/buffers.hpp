#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint8_t> strand{this, "strand"};
    Input<std::uint32_t> length{this, "length"};
    InPlace<std::uint32_t> starts{this, "starts"};

    void call() { sort_substrings(strand, starts, length[0]); }
};
