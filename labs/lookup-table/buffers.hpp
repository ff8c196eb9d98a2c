#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<Band> legend{this, "legend"};
    Input<std::uint8_t> echoes{this, "echoes"};
    Output<std::uint16_t> pixels{this, "pixels"};

    void call() { colour_echoes(legend, echoes, pixels); }
};
