#pragma once

#include <cstdint>
#include <span>

using Pixel = std::uint8_t;  // a shade of grey, from black at 0 to white at 255

// What a pixel of the canvas, `under`, becomes when a layer's pixel, `over`, is laid on it.
// Division rounds down.
enum class Mode : std::uint8_t {
    multiply,    // under * over / 255
    screen,      // 255 - (255 - under) * (255 - over) / 255
    darken,      // the smaller of the two
    lighten,     // the larger of the two
    average,     // (under + over + 1) / 2
    difference,  // |under - over|
};

struct Layer {
    Mode mode;
    std::span<const Pixel> pixels;  // as many as the canvas has, and not overlapping it
};

// Lays each layer on the canvas, from first to last. There may be up to 1,000 layers and any
// number of pixels, or none of either, and a mode may occur any number of times. Two layers may
// share their pixels.
void flatten(std::span<const Layer> layers, std::span<Pixel> canvas);
