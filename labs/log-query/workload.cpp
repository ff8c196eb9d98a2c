#include "perflab/workload.hpp"

#include <string>

#include "buffers.hpp"
#include "generate/extreme_logs.hpp"
#include "generate/odd_logs.hpp"
#include "generate/usual_logs.hpp"
#include "perflab/extras/two_cores.hpp"

namespace {

struct LabWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.workloads = {{"access", 11'000}, {"orders", 10'000}, {"errors", 12'000}},
                .edge_sizes = {700, 1500},
                .small_sizes = 24,
                .largest_size = 4000,
                .drawn_cases = 48,
                .large_shapes = {{1'000'000, 30},
                                 {200'000, 2000},
                                 {0, 100'000},
                                 {extreme_log::filler_bytes, 2000}},
                .long_lives = {2},
                .long_calls = 100,
                .size_name = "lines"};
    }

    void generate(perflab::Case& test) override {
        static std::string log;  // keeps its memory
        log.clear();
        if (test.timed) {
            UsualLog usual(test.random, static_cast<UsualLog::Kind>(test.workload));
            given.query.assign(usual.query());
            usual.write(test.size, log);
            given.table.resize(8192);
        } else {
            const std::size_t filler = test.dimension("filler bytes", 0, 400'000);
            if (filler == extreme_log::filler_bytes) {
                given.query.assign(extreme_log::query);
                extreme_log::write(test.random, test.size, log);
            } else {
                OddLog odd(test.random, test.size, filler);
                given.query.assign(odd.query());
                odd.write(log);
            }
            given.table.resize(2 * log.size() + 80 * test.size + 80);
        }
        given.log.assign(log);
    }

    // On what is really one core, the staff's second thread would gain too little.
    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }
};

}  // namespace

PERFLAB_WORKLOAD(LabWorkload)
