#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct LabDriver : perflab::Driver<Buffers> {
    // AUTHOR: hand the buffers to the functions of task.hpp. All of call() is timed.
    void call() override { window_sums(io.counts, io.width[0], io.sums); }
};

}  // namespace

std::unique_ptr<perflab::AnyDriver> perflab::make_driver() { return std::make_unique<LabDriver>(); }
