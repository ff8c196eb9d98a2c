// AUTHOR: declare what students implement, and state all that a solution may assume.
#pragma once
#include <cstdint>
#include <span>

constexpr std::size_t width = 1024;
// Sets sums[i] to the sum of the last `width` counts up to counts[i], or of all if there are fewer.
void window_sums(std::span<const std::uint8_t> counts, std::span<std::uint32_t> sums);
