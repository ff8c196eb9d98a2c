#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint32_t> readings{this, "readings"};
    Input<std::uint32_t> prices{this, "prices"};
    Output<std::uint64_t> bills{this, "bills"};

    void call() { bill_meters(readings, prices, bills); }
};
