// Turns each tile of 64 by 64 on its way into a local array, then copies whole rows out.
#include <algorithm>
#include <cstring>

#include "task.hpp"

void turn_corner(std::span<const std::uint8_t> by_pulse, std::size_t pulses, std::size_t ranges,
                 std::span<std::uint8_t> by_range) {
    constexpr std::size_t side = 64;
    std::uint8_t turned[side][side];
    for (std::size_t p0 = 0; p0 < pulses; p0 += side) {
        for (std::size_t r0 = 0; r0 < ranges; r0 += side) {
            const std::size_t height = std::min(side, pulses - p0);
            const std::size_t width = std::min(side, ranges - r0);
            for (std::size_t p = 0; p < height; ++p) {
                for (std::size_t r = 0; r < width; ++r) {
                    turned[r][p] = by_pulse[(p0 + p) * ranges + r0 + r];
                }
            }
            for (std::size_t r = 0; r < width; ++r) {
                std::memcpy(&by_range[(r0 + r) * pulses + p0], turned[r], height);
            }
        }
    }
}
