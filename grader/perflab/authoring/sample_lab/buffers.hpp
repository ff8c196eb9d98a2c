// AUTHOR: declare a solution's inputs and outputs, and pass them to it in call(), which is timed.
#pragma once
#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint8_t> counts{this, "counts"};
    Output<std::uint32_t> sums{this, "sums"};
    void call() { window_sums(counts, sums); }
};
