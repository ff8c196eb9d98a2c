// AUTHOR: a plausible mistake, which the checks have to reject. This one subtracts too late.
#include "task.hpp"

void window_sums(std::span<const std::uint8_t> counts, std::span<std::uint32_t> sums) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        sums[i] = sum += counts[i] - (i > width ? counts[i - width] : 0);
    }
}
