// Copies a raw pointer, the size and the threshold (as an int) into local variables.
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

class Detector : public MotionDetector {
public:
    Detector(std::span<const std::uint8_t> first_frame, std::uint8_t threshold)
        : background_(first_frame.begin(), first_frame.end()), threshold_(threshold) {}

    std::uint32_t watch(std::span<const std::uint8_t> frame) override {
        std::uint8_t* const background = background_.data();
        const std::size_t pixels = background_.size();
        const int threshold = threshold_;
        std::uint32_t moving = 0;
        for (std::size_t i = 0; i < pixels; ++i) {
            const int change = frame[i] - background[i];
            moving += std::abs(change) > threshold;
            background[i] += (change > 0) - (change < 0);
        }
        return moving;
    }

    std::span<const std::uint8_t> background() const override { return background_; }

private:
    std::vector<std::uint8_t> background_;
    std::uint8_t threshold_;
};

}  // namespace

std::unique_ptr<MotionDetector> make_detector(std::span<const std::uint8_t> first_frame,
                                              std::uint8_t threshold) {
    return std::make_unique<Detector>(first_frame, threshold);
}
