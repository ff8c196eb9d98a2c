#include "perflab/driver.hpp"

#include <stdexcept>

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct DetectorDriver : perflab::Driver<Buffers> {
    std::unique_ptr<MotionDetector> detector;

    void prepare() override { detector = make_detector(io.first_frame, io.threshold[0]); }

    void call() override {
        const std::size_t pixels = io.background.size();
        // A timed call asks for more counts than the film has frames, and so plays it in a loop.
        for (std::size_t start = 0; std::uint32_t& moving : io.moving) {
            moving = detector->watch({io.frames.data() + start, pixels});
            start = start + pixels < io.frames.size() ? start + pixels : 0;
        }
        const std::span<const std::uint8_t> background = detector->background();
        if (background.size() > pixels) {
            throw std::length_error("background() is longer than a frame");
        }
        io.background.keep_first(background.size());
        std::copy_n(background.begin(), io.background.size(), io.background.begin());
    }
};

}  // namespace

PERFLAB_DRIVER(DetectorDriver)
