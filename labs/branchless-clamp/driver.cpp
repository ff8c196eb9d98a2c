#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct ClampDriver : perflab::Driver<Buffers> {
    void call() override { clamp_samples(io.samples, io.limit[0]); }
};

}  // namespace

std::unique_ptr<perflab::AnyDriver> perflab::make_driver() {
    return std::make_unique<ClampDriver>();
}
