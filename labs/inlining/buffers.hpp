#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

inline std::string to_text(Mode mode) {
    constexpr std::array names{"multiply", "screen", "darken", "lighten", "average", "difference"};
    return names.at(static_cast<std::size_t>(mode));
}

struct Buffers : perflab::BufferSet {
    Input<Mode> modes{this, "modes"};
    Input<Pixel> layers{this, "layers"};  // one after another
    // For each layer: 1 if its pixels equal those of the layer below, and are passed as those.
    Input<std::uint8_t> shares{this, "shares pixels"};
    InPlace<Pixel> canvas{this, "canvas"};
};
