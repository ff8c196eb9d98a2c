// Takes more readings than a machine allows.
#include <algorithm>
#include <random>
#include <vector>

#include "task.hpp"

namespace {

std::vector<std::uint32_t> spaced(std::uint32_t count, std::uint32_t stride,
                                  std::uint32_t shift = 0) {
    std::vector<std::uint32_t> offsets;
    for (std::uint32_t i = 0; i < count; ++i) {
        offsets.push_back(i * stride + i % 2 * shift);
    }
    std::ranges::shuffle(offsets, std::minstd_rand());
    return offsets;
}

double lowest_time(Machine& machine, const std::vector<std::uint32_t>& offsets) {
    double lowest = machine.time_per_load(offsets);
    for (int reading = 1; reading < 300; ++reading) {
        lowest = std::min(lowest, machine.time_per_load(offsets));
    }
    return lowest;
}

}  // namespace
CacheShape probe(Machine& machine) {
    const double hit = lowest_time(machine, {0});
    const auto fits = [&](const std::vector<std::uint32_t>& offsets) {
        return lowest_time(machine, offsets) < 1.12 * hit;
    };
    std::uint32_t ways = 1;
    while (ways < 16 && fits(spaced(ways + 1, most_way_bytes))) {
        ++ways;
    }
    const std::uint32_t crowd = ways + (ways + 1) / 2;
    std::uint32_t way_bytes = least_way_bytes;
    while (way_bytes < most_way_bytes && fits(spaced(crowd, way_bytes))) {
        way_bytes *= 2;
    }
    std::uint32_t line_bytes = 16;
    while (line_bytes < 256 && !fits(spaced(crowd, way_bytes, line_bytes))) {
        line_bytes *= 2;
    }
    return {line_bytes, ways, way_bytes * ways};
}
