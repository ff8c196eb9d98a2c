// Keeps every value to a byte in one nested loop, and adds up the count after each 128 pixels.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

class Detector : public MotionDetector {
public:
    Detector(std::span<const std::uint8_t> first_frame, std::uint8_t threshold)
        : background_(first_frame.begin(), first_frame.end()), threshold_(threshold) {}

    std::uint32_t watch(std::span<const std::uint8_t> frame) override {
        std::uint8_t* const background = background_.data();
        const std::uint8_t threshold = threshold_;
        std::uint32_t moving = 0;
        for (std::size_t start = 0; start < frame.size(); start += 128) {
            const std::size_t end = std::min(start + 128, frame.size());
            std::uint8_t in_chunk = 0;
            for (std::size_t i = start; i < end; ++i) {
                const std::uint8_t seen = frame[i];
                const std::uint8_t known = background[i];
                const std::uint8_t distance = seen > known ? seen - known : known - seen;
                in_chunk += distance > threshold;
                background[i] = known + (seen > known) - (seen < known);
            }
            moving += in_chunk;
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
