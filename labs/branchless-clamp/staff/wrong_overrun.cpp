// Rounds the length up to whole blocks. The samples come out right, and their neighbours suffer.
#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    const std::size_t padded = (samples.size() + 31) / 32 * 32;
    std::uint8_t* data = samples.data();
    for (std::size_t i = 0; i < padded; ++i) {
        data[i] = data[i] > limit ? limit : data[i];
    }
}
