// Writes every sample in an indexed loop, and chooses its value with the conditional operator.
#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = samples[i] > limit ? limit : samples[i];
    }
}
