// Inlines the formulas, but chooses among them again for every pixel.
#include <algorithm>
#include <cstdlib>

#include "task.hpp"

namespace {

int blend(Mode mode, int under, int over) {
    switch (mode) {
        case Mode::multiply:
            return under * over / 255;
        case Mode::screen:
            return 255 - (255 - under) * (255 - over) / 255;
        case Mode::darken:
            return std::min(under, over);
        case Mode::lighten:
            return std::max(under, over);
        case Mode::average:
            return (under + over + 1) / 2;
        default:
            return std::abs(under - over);
    }
}

}  // namespace

void flatten(std::span<const Layer> layers, std::span<Pixel> canvas) {
    for (const auto [mode, pixels] : layers) {
        for (std::size_t i = 0; i < canvas.size(); ++i) {
            canvas[i] = blend(mode, canvas[i], pixels[i]);
        }
    }
}
