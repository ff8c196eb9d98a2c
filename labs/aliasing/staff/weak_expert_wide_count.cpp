// Does the arithmetic in bytes, but widens every comparison's result to add it to a 32-bit count.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

class Detector : public MotionDetector {
public:
    Detector(std::span<const std::uint8_t> first_frame, std::uint8_t threshold)
        : background_(first_frame.begin(), first_frame.end()), threshold_(threshold) {}

    std::uint32_t watch(std::span<const std::uint8_t> frame) override {
        const std::span<std::uint8_t> background = background_;
        const std::uint8_t threshold = threshold_;
        std::uint32_t moving = 0;
        for (std::size_t i = 0; i < background.size(); ++i) {
            const std::uint8_t seen = frame[i];
            const std::uint8_t known = background[i];
            const std::uint8_t distance = std::max(seen, known) - std::min(seen, known);
            moving += distance > threshold;
            background[i] = known + (seen > known) - (seen < known);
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
