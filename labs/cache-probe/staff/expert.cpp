#include <algorithm>
#include <random>
#include <vector>

#include "task.hpp"

namespace {

// `count` offsets that are `stride` apart. Every other one is moved on by `shift`. The order is
// random, so that a real machine's prefetcher finds no stride in it.
std::vector<std::uint32_t> spaced(std::uint32_t count, std::uint32_t stride,
                                  std::uint32_t shift = 0) {
    std::vector<std::uint32_t> offsets;
    for (std::uint32_t i = 0; i < count; ++i) {
        offsets.push_back(i * stride + i % 2 * shift);
    }
    std::ranges::shuffle(offsets, std::minstd_rand());
    return offsets;
}

// The first of low..high for which `holds` does, or else high.
std::uint32_t first_where(std::uint32_t low, std::uint32_t high, auto holds) {
    while (low < high) {
        const std::uint32_t middle = (low + high) / 2;
        holds(middle) ? high = middle : low = middle + 1;
    }
    return low;
}

}  // namespace

CacheShape probe(Machine& machine) {
    double hit = machine.time_per_load(spaced(1, 0));
    for (int reading = 1; reading < 4; ++reading) {
        hit = std::min(hit, machine.time_per_load(spaced(1, 0)));
    }
    // One fast reading settles the question. Only a slow one may be an interruption.
    const auto fits = [&](const std::vector<std::uint32_t>& offsets) {
        for (int reading = 0; reading < 4; ++reading) {
            if (machine.time_per_load(offsets) < 1.12 * hit) {
                return true;
            }
        }
        return false;
    };
    const std::uint32_t ways =
        first_where(1, 16, [&](std::uint32_t n) { return !fits(spaced(n + 1, most_way_bytes)); });
    const std::uint32_t crowd = ways + (ways + 1) / 2;
    const std::uint32_t way_bytes = 1 << first_where(10, 15, [&](std::uint32_t bits) {
                                        return !fits(spaced(crowd, 1 << bits));
                                    });
    const std::uint32_t line_bytes = 1 << first_where(4, 8, [&](std::uint32_t bits) {
                                         return fits(spaced(crowd, way_bytes, 1 << bits));
                                     });
    return {line_bytes, ways, way_bytes * ways};
}
