#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<char> text{this, "text"};
    Output<std::uint32_t> offsets{this, "offsets"};

    void call() { offsets.keep_first(find_separators({text.data(), text.size()}, offsets)); }
};
