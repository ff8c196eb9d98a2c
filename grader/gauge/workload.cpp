#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct GaugeWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = 1536, .items = 1, .edge_sizes = {}};
    }

    void generate(perflab::Case& test) override {
        test.random.fill(given.bytes.resize(test.timed ? test.size : test.size % 3));
        given.digest.resize(1);
    }

    void check() const override {
        perflab::expect_equal(answer.digest, std::vector{one_pass(given.bytes)});
    }
};

}  // namespace

PERFLAB_WORKLOAD(GaugeWorkload)
