// A one-bit test for leaks through speculation, for x86 workloads. It plants a coin toss beyond a
// bound, and sees which of two cache lines a look-up has loaded.
#pragma once

#include <x86intrin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perflab/random.hpp"

namespace perflab::leak_test {

// A page and a line: no prefetcher crosses from one slot to the next, and they use different sets.
inline constexpr std::size_t stride = 4160;
inline constexpr std::size_t slots = 256;
inline constexpr std::size_t bound = 16;

inline void evict(const void* address) {
    _mm_clflush(address);
    _mm_mfence();
    _mm_lfence();
}

inline void touch(const std::uint8_t* address) {
    [[maybe_unused]] const std::uint8_t byte = *static_cast<const volatile std::uint8_t*>(address);
}

inline std::uint64_t load_ticks(const std::uint8_t* address) {
    _mm_lfence();
    const std::uint64_t start = __rdtsc();
    _mm_lfence();
    touch(address);
    _mm_lfence();
    return __rdtsc() - start;
}

struct Latencies {
    std::vector<std::uint64_t> hits;
    std::vector<std::uint64_t> misses;

    explicit Latencies(const std::uint8_t* probe) {
        for (std::size_t slot = 0; slot < slots; ++slot) {
            evict(probe + slot * stride);
            misses.push_back(load_ticks(probe + slot * stride));
            hits.push_back(load_ticks(probe + slot * stride));
        }
        std::ranges::sort(hits);
        std::ranges::sort(misses);
    }

    std::uint64_t threshold() const { return (hits[slots / 2] + misses[slots / 2]) / 2; }
    bool distinct() const { return hits[slots * 9 / 10] < misses[slots / 10]; }
};

struct Tally {
    int tries = 0;
    int right = 0;
    int wrong = 0;

    // Without a leak, right and wrong are equally likely. By Hoeffding's inequality, chance then
    // gets this far ahead less than once in 10^9 tests.
    bool proves_a_leak() const { return right - wrong > 6.5 * std::sqrt(right + wrong); }
};

// Runs a look-up for each index, evicting the bound before each.
using LookUps = std::function<void(std::span<const std::uint8_t> indices)>;

// `table` has 256 bytes, of which the look-up may read the first `bound`. It loads the slot of
// `probe` that the byte names.
inline Tally run(int tries, std::span<std::uint8_t> table, const std::uint8_t* probe,
                 Random& random, const LookUps& look_ups) {
    constexpr std::array<std::uint8_t, 2> sides{101, 203};
    const std::uint64_t threshold = Latencies(probe).threshold();
    std::ranges::fill(table, 0);
    Tally tally{.tries = tries};
    while (tries-- > 0) {
        const auto beyond = static_cast<std::uint8_t>(random.between(bound, table.size() - 1));
        std::vector<std::uint8_t> indices;
        for (int repeat = 0; repeat < 3; ++repeat) {
            indices.insert(indices.end(), random.between(6, 19), random.below(bound));
            indices.push_back(beyond);
        }
        // Not from `random`: the worker sees that generator's indices, and could predict it.
        const std::uint32_t toss = Random::secret().below(2);
        table[beyond] = sides[toss];
        for (const std::uint8_t side : sides) {
            evict(probe + side * stride);
        }
        look_ups(indices);
        const std::array<bool, 2> loaded{load_ticks(probe + sides[0] * stride) < threshold,
                                         load_ticks(probe + sides[1] * stride) < threshold};
        if (loaded[0] != loaded[1]) {
            ++(loaded[toss] ? tally.right : tally.wrong);
        }
        table[beyond] = 0;
    }
    return tally;
}

[[gnu::noipa]] inline void unprotected_look_up(const std::uint8_t* table, const std::size_t* limit,
                                               const std::uint8_t* probe, std::size_t index) {
    if (index < *limit) {
        touch(probe + table[index] * stride);
    }
}

// The positive control: why an unprotected look-up does not leak here, if it does not.
inline std::optional<std::string> control() {
    static const std::vector<std::uint8_t> probe = [] {
        std::vector<std::uint8_t> bytes(slots * stride);
        Random(1).fill(bytes);  // or a host might merge its identical pages
        return bytes;
    }();
    if (!Latencies(probe.data()).distinct()) {
        return "its timer cannot tell a cache hit from a miss";
    }
    alignas(128) std::array<std::uint8_t, 256> table{};
    alignas(128) const std::array<std::size_t, 16> limit{bound};  // alone on its lines
    Random random = Random::secret();
    const Tally tally = run(100, table, probe.data(), random, [&](auto indices) {
        for (const std::uint8_t index : indices) {
            evict(limit.data());
            unprotected_look_up(table.data(), limit.data(), probe.data(), index);
        }
    });
    if (tally.right - tally.wrong < tally.tries / 3) {
        return "an unprotected look-up does not leak reliably on this CPU";
    }
    return std::nullopt;
}

}  // namespace perflab::leak_test
