#include "perflab/workload.hpp"

#include "buffers.hpp"

namespace {

// AUTHOR: size the timed case so that the baseline takes 10 to 25 ms.
constexpr std::size_t timed_counts = 200'000;
constexpr std::uint32_t timed_width = 1024;

struct LabWorkload : perflab::Workload<Buffers> {
    // AUTHOR: every size up to 40 is checked anyway. Add those at which your solutions may break.
    perflab::Plan plan() const override {
        return {.timed_size = timed_counts,
                .items = timed_counts,
                .edge_sizes = {255, 256, 257, timed_width, timed_width + 1, 5000}};
    }

    // AUTHOR: fill the inputs from test.random, and size the outputs.
    void generate(perflab::Case& test) override {
        const bool wide = test.size >= timed_width;
        given.width.assign(wide ? timed_width : test.random.between(1, test.size + 2));
        test.random.fill(given.counts.resize(test.size));
        given.sums.resize(test.size);
    }

    // AUTHOR: students can read this, so work the answer out the slow way. It sees only the
    // untimed cases; a timed answer is compared with the baseline's.
    void check() const override {
        std::vector<std::uint32_t> expected(given.counts.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            for (std::size_t back = 0; back < given.width[0] && back <= i; ++back) {
                expected[i] += given.counts[i - back];
            }
        }
        perflab::expect_equal(answer.sums, expected);
    }
};

}  // namespace

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<LabWorkload>();
}
