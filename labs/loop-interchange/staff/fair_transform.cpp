// Takes one row at a time off the table, and adds it to a vector of totals with std::transform.
#include <algorithm>
#include <vector>

#include "task.hpp"

void bill_meters(std::span<const std::uint32_t> readings, std::span<const std::uint32_t> prices,
                 std::span<std::uint64_t> bills) {
    std::vector<std::uint64_t> totals(bills.size());
    for (const std::uint64_t price : prices) {
        std::transform(totals.begin(), totals.end(), readings.begin(), totals.begin(),
                       [price](std::uint64_t total, std::uint32_t reading) {
                           return total + reading * price;
                       });
        readings = readings.subspan(totals.size());
    }
    std::ranges::copy(totals, bills.begin());
}
