#include "perflab/workload.hpp"

#include "buffers.hpp"

struct LabWorkload : perflab::Workload<Buffers> {
    // AUTHOR: size the timed case so that the baseline takes 10 to 25 ms.
    perflab::Plan plan() const override { return {.timed_size = 200'000, .largest_size = 250'000}; }

    // AUTHOR: fill the inputs, and size the outputs. Answers are compared with the baseline's.
    void generate(perflab::Case& test) override {
        test.random.fill(given.counts.resize(test.size));
        given.sums.resize(test.size);
    }
};
PERFLAB_WORKLOAD(LabWorkload)
