// Multiplies by a reciprocal in doubles. Half a byte more keeps an exact multiple from falling
// short.
#include "task.hpp"

void count_full_blocks(std::span<const std::uint32_t> file_sizes,
                       std::span<const std::uint32_t> block_sizes,
                       std::span<std::uint64_t> totals) {
    for (std::size_t k = 0; k < block_sizes.size(); ++k) {
        const double reciprocal = 1.0 / block_sizes[k];
        std::uint64_t total = 0;
        for (const std::uint32_t file_size : file_sizes) {
            total += static_cast<std::uint64_t>((file_size + 0.5) * reciprocal);
        }
        totals[k] = total;
    }
}
