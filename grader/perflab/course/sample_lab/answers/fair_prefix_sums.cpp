// AUTHOR: the lesson's fix in another natural style, which has to pass. Write two, without looking
// at the reference. This one sums from the start, and then takes differences.
#include <functional>
#include <numeric>

#include "task.hpp"

void window_sums(std::span<const std::uint8_t> counts, std::size_t width,
                 std::span<std::uint32_t> sums) {
    // A total may wrap round, but the difference of two is still right.
    std::inclusive_scan(counts.begin(), counts.end(), sums.begin(), std::plus{}, std::uint32_t{0});
    for (std::size_t end = sums.size(); end > width; --end) {
        sums[end - 1] -= sums[end - 1 - width];
    }
}
