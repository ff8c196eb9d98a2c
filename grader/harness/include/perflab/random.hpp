// Random numbers for workloads. Generating inputs is a large part of a verdict's time, and
// <random>'s distributions differ between standard libraries, so the harness has its own.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace perflab {

// SplitMix64. Whoever sees its output can predict the rest, so the judge starts a new one, from
// the kernel's entropy, for every timed input.
class Random {
public:
    constexpr explicit Random(std::uint64_t seed) noexcept : state_(seed) {}
    static Random secret();

    // From now on, below() and between() often give an end of their range, and fill() writes runs
    // of extreme bytes. The judge asks for this in half of the cases that it draws.
    void favour_ends() { favours_ends_ = true; }

    std::uint64_t next() {
        state_ += 0x9e3779b97f4a7c15;
        const std::uint64_t once = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
        const std::uint64_t twice = (once ^ (once >> 27)) * 0x94d049bb133111eb;
        return twice ^ (twice >> 31);
    }

    // From 0 to bound - 1, for a bound of at most 2^32.
    std::uint32_t below(std::uint64_t bound) {
        const std::uint64_t bits = next();
        if (favours_ends_ && bits % 4 == 0 && bound > 0) [[unlikely]] {
            return bits % 8 == 0 ? 0 : static_cast<std::uint32_t>(bound - 1);
        }
        return scaled(bits, bound);
    }
    // From low to high, both included.
    std::uint32_t between(std::uint64_t low, std::uint64_t high) {
        return static_cast<std::uint32_t>(low + below(high - low + 1));
    }
    bool one_in(std::uint64_t n) { return scaled(next(), n) == 0; }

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
        if (favours_ends_) {
            local.add_extreme_runs(bytes);
        }
    }

private:
    static std::uint32_t scaled(std::uint64_t bits, std::uint64_t bound) {
        return static_cast<std::uint32_t>(((bits >> 32) * bound) >> 32);
    }

    // A long run of 0x00 or 0xff is an end of the range for an unsigned type of any width.
    void add_extreme_runs(std::span<std::uint8_t> bytes) {
        constexpr std::array<std::uint8_t, 6> extremes{0x00, 0x00, 0xff, 0xff, 0x7f, 0x80};
        if (state_ % 8 == 0) {
            std::ranges::fill(bytes, 0xff);  // the largest sums that the input can have
            return;
        }
        const std::size_t longest = (bytes.size() >> below(8)) + 1;
        while (!bytes.empty()) {
            const std::size_t length = std::min<std::size_t>(between(1, longest), bytes.size());
            if (one_in(2)) {
                std::ranges::fill(bytes.first(length), extremes[below(extremes.size())]);
            }
            bytes = bytes.subspan(length);
        }
    }

    std::uint64_t state_;
    bool favours_ends_ = false;
};

}  // namespace perflab
