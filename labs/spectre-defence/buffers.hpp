#pragma once

#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"

struct LookUp {
    std::uint8_t code;
    std::uint8_t length;
};

inline std::string to_text(const LookUp& look_up) {
    return "(" + std::to_string(look_up.code) + "," + std::to_string(look_up.length) + ")";
}

struct Buffers : perflab::BufferSet {
    Shared<std::uint8_t> map{this, "map"};
    Shared<std::uint8_t> glyphs{this, "glyphs"};
    Shared<std::uint8_t> slow_length{this, "slow length"};  // set during the leak test
    Input<LookUp> look_ups{this, "(code,length)"};
    Output<std::uint8_t> widths{this, "widths"};
};
