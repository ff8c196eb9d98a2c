#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct TimelineDriver : perflab::Driver<Buffers> {
    std::unique_ptr<Timeline> timeline;

    void prepare() override { timeline = index_events(io.events); }

    void call() override {
        std::ranges::transform(io.seeks, io.found.begin(),
                               [&](Time from) { return timeline->next_event(from); });
    }
};

}  // namespace

PERFLAB_DRIVER(TimelineDriver)
