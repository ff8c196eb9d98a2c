// Makes the mode a template argument of the formula and of the loop, and picks a loop from an
// array.
#include <array>

#include "task.hpp"

namespace {

template <Mode mode>
int blend(int under, int over) {
    if constexpr (mode == Mode::multiply) {
        return under * over / 255;
    } else if constexpr (mode == Mode::screen) {
        return 255 - (255 - under) * (255 - over) / 255;
    } else if constexpr (mode == Mode::darken) {
        return under < over ? under : over;
    } else if constexpr (mode == Mode::lighten) {
        return under > over ? under : over;
    } else if constexpr (mode == Mode::average) {
        return (under + over + 1) / 2;
    } else {
        return under > over ? under - over : over - under;
    }
}

template <Mode mode>
void lay(std::span<const Pixel> pixels, std::span<Pixel> canvas) {
    for (std::size_t i = 0; i < canvas.size(); ++i) {
        canvas[i] = static_cast<Pixel>(blend<mode>(canvas[i], pixels[i]));
    }
}

constexpr std::array loops{&lay<Mode::multiply>, &lay<Mode::screen>,  &lay<Mode::darken>,
                           &lay<Mode::lighten>,  &lay<Mode::average>, &lay<Mode::difference>};

}  // namespace

void flatten(std::span<const Layer> layers, std::span<Pixel> canvas) {
    for (const Layer& layer : layers) {
        loops[static_cast<std::size_t>(layer.mode)](layer.pixels, canvas);
    }
}
