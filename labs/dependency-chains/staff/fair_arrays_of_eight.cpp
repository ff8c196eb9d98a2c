// Keeps the state of eight filters in three local arrays. The last batch is padded with idle ones.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "task.hpp"

void measure_tones(std::span<const float> samples, std::span<const double> frequencies,
                   std::span<double> powers) {
    constexpr std::size_t batch = 8;
    for (std::size_t first = 0; first < frequencies.size(); first += batch) {
        const std::size_t count = std::min(batch, frequencies.size() - first);
        std::array<double, batch> tuning{}, last{}, before{};
        for (std::size_t k = 0; k < count; ++k) {
            tuning[k] = 2 * std::cos(2 * std::numbers::pi * frequencies[first + k]);
        }
        for (const double sample : samples) {
            for (std::size_t k = 0; k < batch; ++k) {
                const double next = sample + tuning[k] * last[k] - before[k];
                before[k] = last[k];
                last[k] = next;
            }
        }
        for (std::size_t k = 0; k < count; ++k) {
            powers[first + k] =
                last[k] * last[k] + before[k] * before[k] - tuning[k] * last[k] * before[k];
        }
    }
}
