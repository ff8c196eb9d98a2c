// Still has its debugging output.
#include <cstdio>
#include <iostream>

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    std::printf("clamping %zu samples\n", samples.size());
    clamp_all(samples, limit);
    std::cerr << "done, limit " << +limit << std::endl;
}
