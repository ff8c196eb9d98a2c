// Runs the starter's search once for each of the 256 echoes, and keeps the colours in a vector.
#include <vector>

#include "task.hpp"

namespace {

std::uint16_t colour_of(std::span<const Band> legend, std::uint8_t echo) {
    std::size_t band = 0;
    while (echo > legend[band].strongest) {
        ++band;
    }
    return legend[band].colour;
}

}  // namespace

void colour_echoes(std::span<const Band> legend, std::span<const std::uint8_t> echoes,
                   std::span<std::uint16_t> pixels) {
    std::vector<std::uint16_t> colours;
    for (int echo = 0; echo < 256; ++echo) {
        colours.push_back(colour_of(legend, static_cast<std::uint8_t>(echo)));
    }
    for (std::size_t i = 0; i < echoes.size(); ++i) {
        pixels[i] = colours[echoes[i]];
    }
}
