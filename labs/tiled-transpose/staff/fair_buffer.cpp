// Copies each tile's rows into a padded local array, then writes out the array's columns.
#include <algorithm>
#include <array>

#include "task.hpp"

void turn_corner(std::span<const std::uint8_t> by_pulse, std::size_t pulses, std::size_t ranges,
                 std::span<std::uint8_t> by_range) {
    constexpr std::size_t side = 128;
    std::array<std::array<std::uint8_t, side + 64>, side> tile;
    for (std::size_t top = 0; top < pulses; top += side) {
        const std::size_t height = std::min(side, pulses - top);
        for (std::size_t left = 0; left < ranges; left += side) {
            const std::size_t width = std::min(side, ranges - left);
            for (std::size_t y = 0; y < height; ++y) {
                std::ranges::copy(by_pulse.subspan((top + y) * ranges + left, width),
                                  tile[y].begin());
            }
            for (std::size_t x = 0; x < width; ++x) {
                for (std::size_t y = 0; y < height; ++y) {
                    by_range[(left + x) * pulses + top + y] = tile[y][x];
                }
            }
        }
    }
}
