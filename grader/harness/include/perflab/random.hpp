// Random numbers for workloads. Generating inputs is a large part of a verdict's time, and
// <random>'s distributions differ between standard libraries, so the harness has its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace perflab {

// SplitMix64. Whoever sees its output can predict the rest, so the judge starts a new one, from
// the kernel's entropy, for every timed input.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}
    static Random secret();

    std::uint64_t next() {
        state_ += 0x9e3779b97f4a7c15;
        const std::uint64_t once = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
        const std::uint64_t twice = (once ^ (once >> 27)) * 0x94d049bb133111eb;
        return twice ^ (twice >> 31);
    }

    // From 0 to bound - 1, for a bound of at most 2^32.
    std::uint32_t below(std::uint64_t bound) {
        return static_cast<std::uint32_t>(((next() >> 32) * bound) >> 32);
    }
    // From low to high, both included.
    std::uint32_t between(std::uint64_t low, std::uint64_t high) {
        return static_cast<std::uint32_t>(low + below(high - low + 1));
    }
    bool one_in(std::uint64_t n) { return below(n) == 0; }

    void fill(std::span<std::uint8_t> bytes) {
        constexpr std::size_t word_size = sizeof(std::uint64_t);
        // A local copy, because a byte store might otherwise overwrite state_.
        Random local(next());
        std::size_t done = 0;
        for (; done + word_size <= bytes.size(); done += word_size) {
            const std::uint64_t word = local.next();
            std::memcpy(&bytes[done], &word, word_size);
        }
        for (; done < bytes.size(); ++done) {
            bytes[done] = static_cast<std::uint8_t>(local.next());
        }
    }

private:
    std::uint64_t state_;
};

}  // namespace perflab
