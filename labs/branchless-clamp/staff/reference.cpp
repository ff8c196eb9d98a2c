#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    // Every sample is written, so the compiler may handle a whole vector of them at once.
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}
