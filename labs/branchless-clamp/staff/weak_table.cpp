// No branch is left, but each sample still costs two loads and a store of its own.
#include <array>

#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    std::array<std::uint8_t, 256> clamped{};
    for (int value = 0; value < 256; ++value) {
        clamped[value] = value > limit ? limit : value;
    }
    for (std::uint8_t& sample : samples) {
        sample = clamped[sample];
    }
}
