// Rounds the reciprocal down and adds 1 to each file's size, so a block size of 1 is no special
// case.
#include "task.hpp"

void count_full_blocks(std::span<const std::uint32_t> file_sizes,
                       std::span<const std::uint32_t> block_sizes,
                       std::span<std::uint64_t> totals) {
    for (std::size_t k = 0; k < block_sizes.size(); ++k) {
        const std::uint64_t reciprocal = ~std::uint64_t{0} / block_sizes[k];
        totals[k] = 0;
        for (std::size_t i = 0; i < file_sizes.size(); ++i) {
            const unsigned __int128 size = std::uint64_t{file_sizes[i]} + 1;
            totals[k] += static_cast<std::uint64_t>(size * reciprocal >> 64);
        }
    }
}
