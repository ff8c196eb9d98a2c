#include "perflab/workload.hpp"

#include <algorithm>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_side = 2048;

// What a drawn frame may cost: half as many samples again as a timed one has.
constexpr std::size_t most_samples = timed_side * timed_side * 3 / 2;
constexpr std::size_t longest_side = 70'000;

std::size_t count_pulses(perflab::Case& test) {
    const std::size_t most = std::min(most_samples / (test.size + 1), 2 * longest_side);
    return test.timed ? test.size : test.dimension("pulses", 0, most);
}

struct FrameWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_side,
                .items = timed_side * timed_side,
                .edge_sizes = {63, 64, 65, 128, 129, 513},
                .largest_size = longest_side,
                // Larger than the timed frame both ways, with whole tiles and without, and a side
                // past 16 bits with room for a large tile across it.
                .large_shapes = {{2304, 2560}, {2187, 2101}, {65'792, 128}, {128, 65'792}},
                .long_lives = {12},
                .size_name = "ranges",
                .warm_up_calls = 2};
    }

    void generate(perflab::Case& test) override {
        const std::size_t pulses = count_pulses(test);
        const std::size_t ranges = test.size;
        given.pulses.assign(pulses);
        given.ranges.assign(ranges);
        perflab::fill_bits(test.random, given.by_pulse.resize(pulses, ranges));
        given.by_range.resize(ranges, pulses);
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input != &given.by_pulse || input.size() == 0) {
            return std::nullopt;
        }
        return index % given.pulses[0] * given.ranges[0] + index / given.pulses[0];
    }

    void check() const override {
        const std::size_t pulses = given.pulses[0];
        const std::size_t ranges = given.ranges[0];
        std::vector<std::uint8_t> expected(pulses * ranges);
        for (std::size_t range = 0; range < ranges; ++range) {
            for (std::size_t pulse = 0; pulse < pulses; ++pulse) {
                expected[range * pulses + pulse] = given.by_pulse[pulse * ranges + range];
            }
        }
        perflab::expect_equal(answer.by_range, expected);
    }
};

}  // namespace

PERFLAB_WORKLOAD(FrameWorkload)
