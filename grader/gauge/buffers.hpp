#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint8_t> bytes{this, "bytes"};
    Output<std::uint64_t> digest{this, "digest"};

    void call() { digest[0] = ::digest(bytes); }
};
