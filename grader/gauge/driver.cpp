#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct GaugeDriver : perflab::Driver<Buffers> {
    void call() override { io.digest[0] = digest(io.bytes); }
};

}  // namespace

std::unique_ptr<perflab::AnyDriver> perflab::make_driver() {
    return std::make_unique<GaugeDriver>();
}
