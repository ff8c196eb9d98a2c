// The starter's loops in tiles of 32 by 32. The 32 lines being written overflow their two sets.
#include <algorithm>

#include "task.hpp"

void turn_corner(std::span<const std::uint8_t> by_pulse, std::size_t pulses, std::size_t ranges,
                 std::span<std::uint8_t> by_range) {
    constexpr std::size_t side = 32;
    for (std::size_t top = 0; top < pulses; top += side) {
        const std::size_t bottom = std::min(top + side, pulses);
        for (std::size_t left = 0; left < ranges; left += side) {
            const std::size_t right = std::min(left + side, ranges);
            for (std::size_t pulse = top; pulse < bottom; ++pulse) {
                for (std::size_t range = left; range < right; ++range) {
                    by_range[range * pulses + pulse] = by_pulse[pulse * ranges + range];
                }
            }
        }
    }
}
