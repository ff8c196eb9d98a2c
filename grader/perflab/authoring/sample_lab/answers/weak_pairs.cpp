// AUTHOR: a correct half-way fix, which must not pass. This one reuses every second sum.
#include "task.hpp"

void window_sums(std::span<const std::uint8_t> counts, std::span<std::uint32_t> sums) {
    for (std::size_t last = 0; last < counts.size(); ++last) {
        const std::size_t first = last < width ? 0 : last - width + 1;
        std::uint32_t sum = last % 2 ? sums[last - 1] - (first > 0 ? counts[first - 1] : 0) : 0;
        for (std::size_t i = last % 2 ? last : first; i <= last; ++i) {
            sum += counts[i];
        }
        sums[last] = sum;
    }
}
