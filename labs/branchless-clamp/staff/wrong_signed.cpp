// Takes the sign of an 8-bit difference, which overflows when the two are far apart.
#include "task.hpp"

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        const auto excess = static_cast<std::int8_t>(sample - limit);
        sample = limit + (excess & (excess >> 7));
    }
}
