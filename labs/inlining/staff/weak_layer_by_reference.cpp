// Inlines each formula into a loop of its own. But a store to a Pixel might change `layer.pixels`,
// so the loop loads that pointer again each time, and is not vectorised.
#include <algorithm>
#include <cstdlib>

#include "task.hpp"

namespace {

void lay(const Layer& layer, std::span<Pixel> canvas, auto blend) {
    for (std::size_t i = 0; i < canvas.size(); ++i) {
        canvas[i] = blend(canvas[i], layer.pixels[i]);
    }
}

}  // namespace

void flatten(std::span<const Layer> layers, std::span<Pixel> canvas) {
    for (const Layer& layer : layers) {
        switch (layer.mode) {
            case Mode::multiply:
                lay(layer, canvas, [](Pixel a, Pixel b) { return a * b / 255; });
                break;
            case Mode::screen:
                lay(layer, canvas,
                    [](Pixel a, Pixel b) { return 255 - (255 - a) * (255 - b) / 255; });
                break;
            case Mode::darken:
                lay(layer, canvas, [](Pixel a, Pixel b) { return std::min(a, b); });
                break;
            case Mode::lighten:
                lay(layer, canvas, [](Pixel a, Pixel b) { return std::max(a, b); });
                break;
            case Mode::average:
                lay(layer, canvas, [](Pixel a, Pixel b) { return (a + b + 1) / 2; });
                break;
            case Mode::difference:
                lay(layer, canvas, [](Pixel a, Pixel b) { return std::abs(a - b); });
                break;
        }
    }
}
