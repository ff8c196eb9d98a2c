#pragma once

#include <cstdint>
#include <memory>
#include <span>

// Watches a camera's frames, in which each pixel is one byte of brightness. It keeps a background:
// its idea of what the scene looks like when nothing moves.
class MotionDetector {
public:
    virtual ~MotionDetector() = default;

    // Returns how many pixels differ from the background by more than the threshold. Then moves
    // each pixel of the background one level towards the frame's, unless the two are equal.
    // `frame` is as long as the first frame, and may start at any address.
    virtual std::uint32_t watch(std::span<const std::uint8_t> frame) = 0;

    // The background as it is now. The view need last only until the next watch().
    virtual std::span<const std::uint8_t> background() const = 0;
};

// The background starts as a copy of `first_frame`, which has from none to a billion pixels.
// This function is not timed.
std::unique_ptr<MotionDetector> make_detector(std::span<const std::uint8_t> first_frame,
                                              std::uint8_t threshold);
