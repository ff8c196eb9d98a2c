// AUTHOR: a mistake that only a large case shows. Here, 16 bits overflow.
#include "task.hpp"

void window_sums(std::span<const std::uint8_t> counts, std::span<std::uint32_t> sums) {
    std::uint16_t sum = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        sums[i] = sum += counts[i] - (i >= width ? counts[i - width] : 0);
    }
}
