// The starter's two loops, exchanged, with the same index arithmetic.
#include "task.hpp"

void bill_meters(std::span<const std::uint32_t> readings, std::span<const std::uint32_t> prices,
                 std::span<std::uint64_t> bills) {
    const std::size_t meters = bills.size();
    for (std::size_t meter = 0; meter < meters; ++meter) {
        bills[meter] = 0;
    }
    for (std::size_t period = 0; period < prices.size(); ++period) {
        for (std::size_t meter = 0; meter < meters; ++meter) {
            bills[meter] += std::uint64_t{readings[period * meters + meter]} * prices[period];
        }
    }
}
