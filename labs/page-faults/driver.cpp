#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct ImageDriver : perflab::Driver<Buffers> {
    std::unique_ptr<Analyser> analyser;

    void prepare() override { analyser = make_analyser(io.depth[0]); }

    void call() override {
        const std::uint32_t* next = io.pixels.data();
        for (std::size_t image = 0; image < io.sizes.size(); ++image) {
            io.summaries[image] = analyser->summarise({next, io.sizes[image]});
            next += io.sizes[image];
        }
    }
};

}  // namespace

PERFLAB_DRIVER(ImageDriver)
