// Builds a large table before main(), and uses it for the last few samples.
#include <algorithm>
#include <vector>

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

static const std::vector<std::uint8_t> minimum = [] {
    std::vector<std::uint8_t> table;
    for (int pair = 0; pair < 256 * 256; ++pair) {
        table.push_back(std::min(pair / 256, pair % 256));
    }
    return table;
}();

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    const std::size_t bulk = samples.size() / 64 * 64;
    clamp_all(samples.first(bulk), limit);
    for (std::uint8_t& sample : samples.subspan(bulk)) {
        sample = minimum[limit * 256 + sample];
    }
}
