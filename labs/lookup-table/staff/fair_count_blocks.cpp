// Builds no table, but counts the bands below a whole block of echoes at once, in vector
// instructions. No branch depends on an echo.
#include <algorithm>
#include <array>

#include "task.hpp"

namespace {

constexpr std::size_t block = 128;

void colour_block(std::span<const Band> legend, const std::uint8_t* echoes, std::uint16_t* pixels,
                  std::size_t count) {
    std::array<std::uint8_t, block> below{};
    for (const Band band : legend) {
        for (std::size_t i = 0; i < count; ++i) {
            below[i] += echoes[i] > band.strongest;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        pixels[i] = legend[below[i]].colour;
    }
}

}  // namespace

void colour_echoes(std::span<const Band> legend, std::span<const std::uint8_t> echoes,
                   std::span<std::uint16_t> pixels) {
    std::size_t done = 0;
    for (; done + block <= echoes.size(); done += block) {
        colour_block(legend, &echoes[done], &pixels[done], block);
    }
    colour_block(legend, echoes.data() + done, pixels.data() + done, echoes.size() - done);
}
