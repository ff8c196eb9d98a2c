#include "task.hpp"

void window_sums(std::span<const std::uint8_t> counts, std::size_t width,
                 std::span<std::uint32_t> sums) {
    for (std::size_t last = 0; last < counts.size(); ++last) {
        const std::size_t first = last < width ? 0 : last - width + 1;
        std::uint32_t sum = 0;
        for (std::size_t i = first; i <= last; ++i) {
            sum += counts[i];
        }
        sums[last] = sum;
    }
}
