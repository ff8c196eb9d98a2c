// The machine that the judge simulates. No worker ever has its parameters.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "perflab/extras/draws.hpp"
#include "task.hpp"

class SimulatedMachine {
public:
    explicit SimulatedMachine(perflab::Random& random)
        : line_bytes_(16 << random.below(5)),
          ways_(random.between(1, 16)),
          sets_((least_way_bytes << random.below(6)) / line_bytes_),
          replaces_at_random_(random.one_in(2)),
          hit_(perflab::uniform(random, 0.8F, 4)),
          miss_(hit_ * perflab::uniform(random, 3, 6)) {}

    CacheShape shape() const { return {line_bytes_, ways_, line_bytes_ * ways_ * sets_}; }

    double time_per_load(std::span<const std::uint32_t> offsets, perflab::Random& random) const {
        const double exact = hit_ + (miss_ - hit_) * miss_rate(offsets, random);
        // The sum of three draws is close to a bell curve, with a standard deviation of 2%.
        double error = 1;
        for (int draw = 0; draw < 3; ++draw) {
            error += perflab::uniform(random, -0.02F, 0.02F);
        }
        return exact * error * (random.one_in(7) ? perflab::uniform(random, 1.2F, 4) : 1);
    }

private:
    double miss_rate(std::span<const std::uint32_t> offsets, perflab::Random& random) const {
        constexpr std::uint32_t empty = ~0U;
        constexpr std::size_t settling_passes = 2;
        const std::size_t passes = std::clamp<std::size_t>(4096 / offsets.size(), 1, 200);
        std::vector<std::uint32_t> lines(std::size_t{sets_} * ways_, empty);  // the newest first
        std::size_t misses = 0;
        for (std::size_t pass = 0; pass < settling_passes + passes; ++pass) {
            for (const std::uint32_t offset : offsets) {
                const std::uint32_t line = offset / line_bytes_;
                const std::span set = std::span(lines).subspan(line % sets_ * ways_, ways_);
                auto place = std::ranges::find(set, line);
                if (place == set.end()) {
                    misses += pass >= settling_passes;
                    const bool is_random = replaces_at_random_ && set.back() != empty;
                    place = set.begin() + (is_random ? random.below(ways_) : ways_ - 1);
                    *place = line;
                }
                std::rotate(set.begin(), place, place + 1);
            }
        }
        return static_cast<double>(misses) / static_cast<double>(passes * offsets.size());
    }

    std::uint32_t line_bytes_;
    std::uint32_t ways_;
    std::uint32_t sets_;
    bool replaces_at_random_;
    double hit_;
    double miss_;
};
