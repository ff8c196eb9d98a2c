// Fills an array of colours band by band, and maps the picture through it with an algorithm.
#include <algorithm>
#include <array>

#include "task.hpp"

void colour_echoes(std::span<const Band> legend, std::span<const std::uint8_t> echoes,
                   std::span<std::uint16_t> pixels) {
    std::array<std::uint16_t, 256> colours{};
    auto first = colours.begin();
    for (const Band& band : legend) {
        const auto last = colours.begin() + band.strongest + 1;
        std::fill(first, last, band.colour);
        first = last;
    }
    std::ranges::transform(echoes, pixels.begin(),
                           [&](std::uint8_t echo) { return colours[echo]; });
}
