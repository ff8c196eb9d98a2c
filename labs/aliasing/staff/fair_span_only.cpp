// Copies only the pointer and the length. The compiler can then test, once, that the background
// does not overlap the threshold.
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

class Detector : public MotionDetector {
public:
    Detector(std::span<const std::uint8_t> first_frame, std::uint8_t threshold)
        : background_(first_frame.begin(), first_frame.end()), threshold_(threshold) {}

    std::uint32_t watch(std::span<const std::uint8_t> frame) override {
        const std::span<std::uint8_t> background = background_;
        std::uint32_t moving = 0;
        for (std::size_t i = 0; i < background.size(); ++i) {
            const int change = frame[i] - background[i];
            moving += std::abs(change) > threshold_;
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
