// Turns the comparison into a mask of all ones or all zeros, and blends the two values with it.
#include <algorithm>

#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    std::ranges::transform(samples, samples.begin(), [limit](std::uint8_t sample) {
        const int too_loud = -(sample > limit);
        return static_cast<std::uint8_t>((limit & too_loud) | (sample & ~too_loud));
    });
}
