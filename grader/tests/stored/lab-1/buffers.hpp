// AUTHOR: declare the data that crosses between the judge and a solution. perflab/buffers.hpp
// explains the kinds of buffer. The names appear in the report of a wrong answer.
#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint32_t> width{this, "width"};
    Input<std::uint8_t> counts{this, "counts"};
    Output<std::uint32_t> sums{this, "sums"};
};
