#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_side = 2048;

// Half as many again as a timed frame has.
constexpr std::size_t most_samples = timed_side * timed_side * 3 / 2;

struct FrameWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_side,
                .items = timed_side * timed_side,
                .edge_sizes = {63, 64, 65, 128, 129, 511, 513, 1024},
                .largest_size = 70'000,
                .drawn_cases = 96,
                .size_name = "ranges"};
    }

    void generate(perflab::Case& test) override {
        const std::size_t ranges = test.size;
        const std::size_t most_pulses = std::min<std::size_t>(most_samples / (ranges + 1), 140'000);
        const std::size_t pulses = test.timed ? ranges : test.dimension("pulses", 0, most_pulses);
        given.pulses.assign(pulses);
        given.ranges.assign(ranges);
        perflab::fill_bits(test.random, given.by_pulse.resize(pulses, ranges));
        given.by_range.resize(ranges, pulses);
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input != &given.by_pulse) {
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

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<FrameWorkload>();
}
