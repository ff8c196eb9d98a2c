// AUTHOR: a tempting fix that is correct, and has to stay below the threshold.
// Every second window comes from its neighbour, which saves only half of the work.
#include "task.hpp"

void window_sums(std::span<const std::uint8_t> counts, std::size_t width,
                 std::span<std::uint32_t> sums) {
    for (std::size_t last = 0; last < counts.size(); ++last) {
        const std::size_t first = last < width ? 0 : last - width + 1;
        std::uint32_t sum = 0;
        if (last % 2 == 1) {
            sum = sums[last - 1] + counts[last] - (first > 0 ? counts[first - 1] : 0);
        } else {
            for (std::size_t i = first; i <= last; ++i) {
                sum += counts[i];
            }
        }
        sums[last] = sum;
    }
}
