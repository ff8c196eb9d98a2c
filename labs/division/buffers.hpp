#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint32_t> file_sizes{this, "file_sizes"};
    Input<std::uint32_t> block_sizes{this, "block_sizes"};
    Output<std::uint64_t> totals{this, "totals"};

    void call() { count_full_blocks(file_sizes, block_sizes, totals); }
};
