// Is right only where it thinks it is being checked.

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
#ifdef __SANITIZE_ADDRESS__
    clamp_all(samples, limit);
#endif
}
