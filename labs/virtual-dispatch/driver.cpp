#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct ShowDriver : perflab::Driver<Buffers> {
    std::unique_ptr<Show> show;

    void prepare() override { show = load_show(io.settings); }

    void call() override {
        std::ranges::transform(io.times, io.powers.begin(),
                               [&](std::uint32_t time) { return show->power_at(time); });
    }
};

}  // namespace

PERFLAB_DRIVER(ShowDriver)
