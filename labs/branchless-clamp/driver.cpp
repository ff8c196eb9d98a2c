#include "perflab/driver.hpp"

#include <vector>

#include "buffers.hpp"
#include "task.hpp"

namespace {

// Adds delayed copies of the clamped samples to the recording, and offers the result for clamping.
// Noise stays noise, and a wrong sample in any pass leaves its mark on later ones. This fixed work
// also keeps the fastest calls long enough that one interrupt does not decide a round.
void add_reverb(std::span<std::uint8_t> recording, std::span<std::uint8_t> samples) {
    constexpr std::size_t delay = 64;
    constexpr std::size_t echoes = 12;
    std::uint8_t* __restrict const mixed = recording.data();
    std::uint8_t* __restrict const clamped = samples.data();
    for (std::size_t i = 0; i + echoes * delay < samples.size(); ++i) {
        std::uint8_t sum = mixed[i];
        for (std::size_t echo = 1; echo <= echoes; ++echo) {
            sum += clamped[i + echo * delay];
        }
        mixed[i] = sum;
        clamped[i] = sum;
    }
}

struct ClampDriver : perflab::Driver<Buffers> {
    std::vector<std::uint8_t> recording;

    // One pass for each limit. Only a timed call has more than one.
    void call() override {
        if (io.limit.size() > 1) {
            recording.assign(io.samples.begin(), io.samples.end());
        }
        clamp_samples(io.samples, io.limit[0]);
        for (std::size_t pass = 1; pass < io.limit.size(); ++pass) {
            add_reverb(recording, io.samples);
            clamp_samples(io.samples, io.limit[pass]);
        }
    }
};

}  // namespace

std::unique_ptr<perflab::AnyDriver> perflab::make_driver() {
    return std::make_unique<ClampDriver>();
}
