// Bills four meters in each pass, and so still fetches each line four times.
#include <algorithm>
#include <array>

#include "task.hpp"

void bill_meters(std::span<const std::uint32_t> readings, std::span<const std::uint32_t> prices,
                 std::span<std::uint64_t> bills) {
    constexpr std::size_t group = 4;
    const std::size_t meters = bills.size();
    for (std::size_t first = 0; first < meters; first += group) {
        const std::size_t count = std::min(group, meters - first);
        std::array<std::uint64_t, group> sums{};
        for (std::size_t period = 0; period < prices.size(); ++period) {
            for (std::size_t i = 0; i < count; ++i) {
                sums[i] += std::uint64_t{readings[period * meters + first + i]} * prices[period];
            }
        }
        std::copy_n(sums.begin(), count, &bills[first]);
    }
}
