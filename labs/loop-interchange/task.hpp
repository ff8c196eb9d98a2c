#pragma once

#include <cstdint>
#include <span>

// Works out what each electricity meter owes: the sum, over all periods, of its reading times that
// period's price. There are prices.size() periods and bills.size() meters, and either may be zero.
//
// readings[period * meters + meter] is the energy that one meter used in one period. Readings and
// prices may have any values for which every bill fits in 64 bits. `bills` starts as junk, and the
// spans do not overlap.
void bill_meters(std::span<const std::uint32_t> readings, std::span<const std::uint32_t> prices,
                 std::span<std::uint64_t> bills);
