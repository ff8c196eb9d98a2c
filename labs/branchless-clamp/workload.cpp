#include "perflab/workload.hpp"

#include <array>

#include "buffers.hpp"

namespace {

constexpr std::size_t timed_samples = 4 << 20;
constexpr std::size_t small_sizes = 40;

std::uint8_t choose_limit(perflab::Case& test) {
    if (test.timed) {
        return test.random.between(120, 135);  // about half of the samples are too high
    }
    constexpr std::array<std::uint8_t, 6> extremes{0, 1, 127, 128, 254, 255};
    return test.random.one_in(3) ? extremes[test.random.below(extremes.size())]
                                 : test.random.below(256);
}

// A solution that skips quiet stretches must still find a lone peak, wherever it is.
void make_quiet(perflab::Random& random, std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample &= limit;
    }
    for (std::size_t peaks = perflab::draw_length(random, 1, 100); peaks > 0; --peaks) {
        const std::size_t place = random.below(samples.size());
        samples[place] = random.between(limit, 255);
    }
}

struct ClampWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {
            .timed_size = timed_samples,
            .edge_sizes = {63, 64, 65, 127, 128, 129},
            .small_sizes = small_sizes,
            .largest_size = timed_samples + timed_samples / 4 + 37,  // ends in a part of a block
            .size_name = "samples",
            .warm_up_calls = 3};
    }

    void generate(perflab::Case& test) override {
        given.limit.assign(choose_limit(test));
        test.random.fill(given.samples.resize(test.size));
        if (!test.timed && test.size > small_sizes && test.random.one_in(4)) {
            make_quiet(test.random, given.samples, given.limit[0]);
        }
    }

    void check() const override {
        std::vector<std::uint8_t> expected(given.samples.begin(), given.samples.end());
        const std::uint8_t limit = given.limit[0];
        std::ranges::replace_if(expected, [&](auto sample) { return sample > limit; }, limit);
        perflab::expect_equal(answer.samples, expected);
    }
};

}  // namespace

PERFLAB_WORKLOAD(ClampWorkload)
