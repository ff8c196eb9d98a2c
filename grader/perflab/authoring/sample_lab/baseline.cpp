#include "task.hpp"

void window_sums(std::span<const std::uint8_t> counts, std::span<std::uint32_t> sums) {
    for (std::size_t last = 0; last < counts.size(); ++last) {
        std::uint32_t sum = 0;
        for (std::size_t i = last < width ? 0 : last - width + 1; i <= last; ++i) {
            sum += counts[i];
        }
        sums[last] = sum;
    }
}
