// Forgets the samples after the last whole block.
#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    constexpr std::size_t block = 32;
    for (std::size_t start = 0; start + block <= samples.size(); start += block) {
        for (std::uint8_t& sample : samples.subspan(start, block)) {
            sample = sample > limit ? limit : sample;
        }
    }
}
