// Leaves the vectors to the compiler: 32 filters in plain arrays, with the subtraction off the
// chain and two samples in each iteration.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "task.hpp"

void measure_tones(std::span<const float> samples, std::span<const double> frequencies,
                   std::span<double> powers) {
    constexpr std::size_t batch = 32;
    for (std::size_t first = 0; first < frequencies.size(); first += batch) {
        const std::size_t count = std::min(batch, frequencies.size() - first);
        std::array<double, batch> tuning{}, last{}, before{};
        for (std::size_t k = 0; k < count; ++k) {
            tuning[k] = 2 * std::cos(2 * std::numbers::pi * frequencies[first + k]);
        }
        const std::size_t odd = samples.size() % 2;
        last.fill(odd == 1 ? samples[0] : 0);
        for (std::size_t t = odd; t < samples.size(); t += 2) {
            for (std::size_t k = 0; k < batch; ++k) {
                before[k] = (samples[t] - before[k]) + tuning[k] * last[k];
                last[k] = (samples[t + 1] - last[k]) + tuning[k] * before[k];
            }
        }
        for (std::size_t k = 0; k < count; ++k) {
            powers[first + k] =
                last[k] * last[k] + before[k] * before[k] - tuning[k] * last[k] * before[k];
        }
    }
}
