// Does what the compiler does for a constant (Granlund and Montgomery's method). The loop is
// vectorised, but needs so many shifts and shuffles that it gains little over a good scalar one.
#include <algorithm>
#include <bit>

#include "task.hpp"

void count_full_blocks(std::span<const std::uint32_t> file_sizes,
                       std::span<const std::uint32_t> block_sizes,
                       std::span<std::uint64_t> totals) {
    for (std::size_t k = 0; k < block_sizes.size(); ++k) {
        const std::uint64_t block_size = block_sizes[k];
        const int bits = std::bit_width(block_size - 1);
        const std::uint64_t excess = (std::uint64_t{1} << bits) - block_size;
        const auto magic = static_cast<std::uint32_t>((excess << 32) / block_size + 1);
        const int first_shift = std::min(bits, 1);
        const int second_shift = bits - first_shift;
        std::uint64_t total = 0;
        for (const std::uint32_t size : file_sizes) {
            const auto high = static_cast<std::uint32_t>(std::uint64_t{size} * magic >> 32);
            total += (high + ((size - high) >> first_shift)) >> second_shift;
        }
        totals[k] = total;
    }
}
