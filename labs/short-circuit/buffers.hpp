#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<std::uint16_t> budget{this, "budget"};
    Input<std::uint16_t> longest_walk{this, "longest_walk"};
    Input<std::uint8_t> rooms_left{this, "rooms_left"};
    Input<std::uint16_t> price{this, "price"};
    Input<std::uint16_t> metres_to_beach{this, "metres_to_beach"};
    Input<std::uint8_t> pools{this, "pools"};
    Output<std::uint32_t> matches{this, "matches"};

    void call() {
        matches[0] = count_matches({rooms_left, price, metres_to_beach, pools},
                                   {budget[0], longest_walk[0]});
    }
};
