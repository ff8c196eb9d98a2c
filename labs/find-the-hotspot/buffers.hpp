#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<char> network{this, "network"};
    Input<char> manifest{this, "manifest"};
    Output<std::uint32_t> prices{this, "prices"};

    void call() {
        price_parcels({network.data(), network.size()}, {manifest.data(), manifest.size()}, prices);
    }
};
