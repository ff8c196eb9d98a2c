#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"

struct LookUp {
    std::uint8_t code;
    std::uint8_t length;  // 0 stands for 256

    std::size_t full_length() const { return length == 0 ? 256 : length; }
};

inline std::string to_text(const LookUp& look_up) {
    return "(" + std::to_string(look_up.code) + "," + std::to_string(look_up.full_length()) + ")";
}

struct Buffers : perflab::BufferSet {
    Shared<std::uint8_t> map{this, "map"};
    Shared<std::uint8_t> glyphs{this, "glyphs"};
    Shared<std::uint8_t> slow_length{this, "slow length"};  // set during the leak test
    Shared<std::uint8_t> any_length{this, "any length"};    // set if a length may be 256
    Input<LookUp> look_ups{this, "(code,length)"};
    Output<std::uint8_t> widths{this, "widths"};
};
