// Moves the loop into a free function, which takes what it needs as __restrict pointers and values.
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

std::uint32_t compare_and_drift(const std::uint8_t* __restrict frame,
                                std::uint8_t* __restrict background, std::size_t pixels,
                                std::uint8_t threshold) {
    std::uint32_t moving = 0;
    for (std::size_t i = 0; i < pixels; ++i) {
        const int change = frame[i] - background[i];
        if (std::abs(change) > threshold) {
            ++moving;
        }
        background[i] += (change > 0) - (change < 0);
    }
    return moving;
}

class Detector : public MotionDetector {
public:
    Detector(std::span<const std::uint8_t> first_frame, std::uint8_t threshold)
        : background_(first_frame.begin(), first_frame.end()), threshold_(threshold) {}

    std::uint32_t watch(std::span<const std::uint8_t> frame) override {
        return compare_and_drift(frame.data(), background_.data(), frame.size(), threshold_);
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
