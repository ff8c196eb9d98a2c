#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint32_t> rows{this, "rows"};
    Input<std::uint32_t> depth{this, "depth"};
    Input<std::uint32_t> columns{this, "columns"};
    Input<float> a{this, "a"};
    Input<float> b{this, "b"};
    Output<float> c{this, "c"};

    void call() { multiply(a, b, c, {rows[0], depth[0], columns[0]}); }
};
