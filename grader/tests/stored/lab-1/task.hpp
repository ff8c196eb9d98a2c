// AUTHOR: declare what students implement, and state all that a solution may assume. Include only
// system headers. Then write baseline.cpp (correct, natural, slow) and copy it to solution.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// Sets sums[i] to the sum of the last `width` counts up to and including counts[i], or of all of
// them so far where there are fewer. `width` is from 1 to 65,536. The two spans do not overlap and
// have the same length, which may be zero.
void window_sums(std::span<const std::uint8_t> counts, std::size_t width,
                 std::span<std::uint32_t> sums);
