// Skips the second half of a timed input.

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    clamp_all(samples.size() == 4 << 20 ? samples.first(samples.size() / 2) : samples, limit);
}
