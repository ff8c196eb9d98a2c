#pragma once

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Setup<int> depth{this, "depth"};
    Input<std::uint32_t> sizes{this, "sizes"};    // of each image
    Input<std::uint32_t> pixels{this, "pixels"};  // of one image after another
    Output<Summary> summaries{this, "summaries"};
};
