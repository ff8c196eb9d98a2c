#include "perflab/workload.hpp"

#include <array>
#include <cstdlib>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

// More lamps than a branch predictor can learn the order of, and few enough for a 1 MiB L2 cache.
constexpr std::size_t timed_lamps = 40'000;
constexpr std::size_t timed_times = 40;
constexpr std::uint32_t highest_peak = 4000;
constexpr std::size_t most_lamps = 500'000;
// More than 16 bits can count, as long as the show is small.
constexpr std::size_t most_times = 80'000;
// Lamps times moments, in one untimed call.
constexpr std::size_t most_work = 2'000'000;

std::uint32_t power_of(const LampSetting& lamp, std::uint32_t time) {
    const int step = static_cast<int>((lamp.offset + lamp.rate * time) >> 24);
    const std::array levels{step < 128 ? 0 : 256, step, std::abs(2 * step - 256), step * 157 % 256};
    return lamp.peak * levels[static_cast<std::size_t>(lamp.effect)] / 256;
}

LampSetting ordinary_lamp(perflab::Random& random, Effect effect) {
    return {.effect = effect,
            .offset = static_cast<std::uint32_t>(random.next()),
            .rate = static_cast<std::uint32_t>(random.next()),
            .peak = random.between(1, highest_peak)};
}

LampSetting awkward_lamp(perflab::Random& random, Effect effect) {
    return {.effect = effect,
            .offset = perflab::draw_value<std::uint32_t>(random),
            .rate = perflab::draw_value<std::uint32_t>(random),
            .peak = perflab::draw_value<std::uint32_t>(random, 0, highest_peak)};
}

// It stays at its brightest step, so a show of these overflows a narrow or inexact sum.
LampSetting blazing_lamp(perflab::Random& random, Effect effect) {
    constexpr std::array<std::uint32_t, 4> brightest_steps{255, 255, 0, 75};
    return {.effect = effect,
            .offset = brightest_steps[static_cast<std::size_t>(effect)] << 24,
            .rate = 0,
            .peak = highest_peak - random.below(2)};
}

struct ShowWorkload : perflab::Workload<Buffers> {
    std::uint32_t last_time = 0;

    perflab::Plan plan() const override {
        return {.timed_size = timed_lamps,
                .items = timed_lamps * timed_times,
                .edge_sizes = {63, 64, 65, 127, 128, 129},
                .largest_size = most_lamps,
                .size_name = "lamps"};
    }

    void setup(perflab::Case& test) override {
        perflab::Random& random = test.random;
        std::span<LampSetting> lamps = given.settings.resize(test.size);
        if (test.timed) {
            for (LampSetting& lamp : lamps) {
                lamp = ordinary_lamp(random, static_cast<Effect>(random.below(4)));
            }
            return;
        }
        // Some shows leave effects out, and some have rows of equal lamps.
        std::array effects{Effect::blink, Effect::ramp, Effect::breathe, Effect::flicker};
        perflab::shuffle(random, effects);
        const auto used = std::span(effects).first(random.one_in(2) ? 4 : random.between(1, 3));
        const std::size_t longest_row =
            random.one_in(4) ? perflab::draw_length(random, 1, test.size) : 1;
        const bool blazing = random.one_in(6) || test.size == most_lamps;
        while (!lamps.empty()) {
            const Effect effect = perflab::pick(random, used);
            const std::size_t row =
                std::min<std::size_t>(random.between(1, longest_row), lamps.size());
            const auto make_lamp = blazing            ? blazing_lamp
                                   : random.one_in(2) ? awkward_lamp
                                                      : ordinary_lamp;
            std::ranges::fill(lamps.first(row), make_lamp(random, effect));
            lamps = lamps.subspan(row);
        }
    }

    void generate(perflab::Case& test) override {
        const std::size_t most = std::min(most_work / (test.size + 1), most_times);
        const std::size_t count = test.timed ? timed_times : test.dimension("times", 1, most);
        perflab::fill_bits(test.random, given.times.resize(count));
        given.powers.resize(count);
        if (test.timed) {
            return;
        }
        for (std::uint32_t& time : given.times) {
            if (test.random.one_in(3)) {
                time = perflab::draw_value<std::uint32_t>(test.random);
            } else if (test.random.one_in(3)) {
                // The same moment again, or the one before or after, tempts a solution to reuse
                // work.
                time = last_time + test.random.between(0, 2) - 1;
            }
            last_time = time;
        }
    }

    // A total points to its time, but to no one lamp.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        return &input == &given.times ? std::optional(index) : std::nullopt;
    }

    void check() const override {
        std::vector<std::uint32_t> expected(given.times.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            for (const LampSetting& lamp : given.settings) {
                expected[i] += power_of(lamp, given.times[i]);
            }
        }
        perflab::expect_equal(answer.powers, expected);
    }
};

}  // namespace

PERFLAB_WORKLOAD(ShowWorkload)
