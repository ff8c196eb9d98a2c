#include "perflab/workload.hpp"

#include <numeric>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

// AUTHOR: size the timed case so that the baseline takes 10 to 25 ms.
constexpr std::size_t timed_counts = 200'000;
constexpr std::uint32_t timed_width = 1024;
// The additions that one untimed call of the baseline may need.
constexpr std::size_t most_work = 100'000'000;

struct LabWorkload : perflab::Workload<Buffers> {
    // AUTHOR: the judge checks every size up to 40, and draws others up to largest_size. Put that
    // past the timed size, and list as edge sizes those at which your solutions may break.
    perflab::Plan plan() const override {
        return {.timed_size = timed_counts,
                .items = timed_counts,
                .edge_sizes = {timed_width, timed_width + 1},
                .largest_size = timed_counts * 5 / 4,
                .size_name = "counts"};
    }

    // AUTHOR: fill the inputs from test.random, and size the outputs. Let an untimed case reach
    // every limit that task.hpp states. `perflab verify --mutants` shows what you have missed.
    void generate(perflab::Case& test) override {
        const std::span<std::uint8_t> counts = given.counts.resize(test.size);
        given.sums.resize(test.size);
        if (test.timed) {
            given.width.assign(timed_width);
            test.random.fill(counts);
            return;
        }
        const std::size_t widest = std::min<std::size_t>(most_work / (test.size + 1), 65'536);
        given.width.assign(test.dimension("width", 1, widest));
        perflab::fill_values(test.random, counts);
    }

    // AUTHOR: students can read this, so work the answer out the slow way. It sees only the
    // untimed cases; a timed answer is compared with the baseline's.
    void check() const override {
        std::vector<std::uint32_t> expected(given.counts.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            const std::size_t length = std::min<std::size_t>(given.width[0], i + 1);
            expected[i] = std::reduce(&given.counts[i + 1 - length], &given.counts[i] + 1, 0U);
        }
        perflab::expect_equal(answer.sums, expected);
    }
};

}  // namespace

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<LabWorkload>();
}
