// A record's range is kept in independent lanes. An alert is read 64 samples to a word.
#include "summary.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace {

using Lanes [[gnu::vector_size(32)]] = double;

// Bit i says whether conditions[i] holds. There are at most 64.
std::uint64_t bits_of(std::span<const double> conditions) {
    std::uint64_t bits = 0;
    std::size_t i = 0;
#ifdef __AVX2__
    for (; i + 4 <= conditions.size(); i += 4) {
        const __m256d holds = _mm256_loadu_pd(&conditions[i]) != __m256d{};
        bits |= static_cast<std::uint64_t>(_mm256_movemask_pd(holds)) << i;
    }
#endif
    for (const double condition : conditions.subspan(i)) {
        bits |= static_cast<std::uint64_t>(condition != 0) << i++;
    }
    return bits;
}

}  // namespace

Report summarize_record(std::span<const double> values) {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    std::array<Lanes, 2> lows{Lanes{} + lowest, Lanes{} + lowest};
    std::array<Lanes, 2> highs{Lanes{} + highest, Lanes{} + highest};
    // A NaN fails every comparison, and so replaces nothing.
    for (; values.size() >= 8; values = values.subspan(8)) {
        for (const unsigned half : {0, 1}) {
            Lanes next;
            std::memcpy(&next, &values[4 * half], sizeof next);
            lows[half] = next < lows[half] ? next : lows[half];
            highs[half] = next > highs[half] ? next : highs[half];
        }
    }
    for (const unsigned lane : {0, 1, 2, 3}) {
        lowest = std::min({lowest, lows[0][lane], lows[1][lane]});
        highest = std::max({highest, highs[0][lane], highs[1][lane]});
    }
    for (const double value : values) {
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }
    return {.kind = Kind::record, .lowest = lowest + 0.0, .highest = highest + 0.0};
}

Report summarize_alert(std::span<const double> conditions, std::uint32_t hold) {
    Report report{.kind = Kind::alert};
    std::uint32_t run_start = 0;
    std::uint64_t carry = 0;
    // The bits past the last sample are zero, so every run has an end.
    for (std::uint32_t first = 0; first <= conditions.size(); first += 64) {
        const std::span rest = conditions.subspan(first);
        const std::uint64_t bits = rest.size() >= 64 ? bits_of(rest.first(64)) : bits_of(rest);
        const std::uint64_t before = bits << 1 | carry;
        const std::uint64_t starts = bits & ~before;
        for (std::uint64_t ends = before & ~bits; ends != 0; ends &= ends - 1) {
            const std::uint64_t earlier_starts = starts & (ends ^ (ends - 1));
            if (earlier_starts != 0) {
                run_start = first + std::bit_width(earlier_starts) - 1;
            }
            const std::uint32_t run = first + std::countr_zero(ends) - run_start;
            const bool fires = run >= hold;
            report.first += (fires & (report.incidents == 0)) * (run_start + hold - 1);
            report.firing += fires * (run - hold + 1);
            report.incidents += fires;
        }
        if (starts != 0) {
            run_start = first + std::bit_width(starts) - 1;
        }
        carry = bits >> 63;
    }
    return report;
}
