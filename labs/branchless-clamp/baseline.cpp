#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        if (sample > limit) {
            sample = limit;
        }
    }
}
