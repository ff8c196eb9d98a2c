// Inlines each formula into a loop of its own. But ranges::transform tests the ends of both ranges,
// and GCC does not vectorise this loop with two exits.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>

#include "task.hpp"

namespace {

using Lay = std::function<void(std::span<const Pixel> pixels, std::span<Pixel> canvas)>;

Lay loop_of(auto blend) {
    return [blend](std::span<const Pixel> pixels, std::span<Pixel> canvas) {
        std::ranges::transform(canvas, pixels, canvas.begin(), blend);
    };
}

const std::map<Mode, Lay> loops{
    {Mode::multiply, loop_of([](Pixel a, Pixel b) { return a * b / 255; })},
    {Mode::screen, loop_of([](Pixel a, Pixel b) { return 255 - (255 - a) * (255 - b) / 255; })},
    {Mode::darken, loop_of([](Pixel a, Pixel b) { return std::min(a, b); })},
    {Mode::lighten, loop_of([](Pixel a, Pixel b) { return std::max(a, b); })},
    {Mode::average, loop_of([](Pixel a, Pixel b) { return (a + b + 1) / 2; })},
    {Mode::difference, loop_of([](Pixel a, Pixel b) { return std::abs(a - b); })},
};

}  // namespace

void flatten(std::span<const Layer> layers, std::span<Pixel> canvas) {
    for (const Layer& layer : layers) {
        loops.at(layer.mode)(layer.pixels, canvas);
    }
}
