// Divides as double and converts each quotient to 32 bits, which lets the compiler vectorise the
// loop. The divider then takes four divisions at a time.
#include "task.hpp"

void count_full_blocks(std::span<const std::uint32_t> file_sizes,
                       std::span<const std::uint32_t> block_sizes,
                       std::span<std::uint64_t> totals) {
    for (std::size_t k = 0; k < block_sizes.size(); ++k) {
        const double block_size = block_sizes[k];
        std::uint64_t total = 0;
        for (const std::uint32_t file_size : file_sizes) {
            total += static_cast<std::uint32_t>(file_size / block_size);
        }
        totals[k] = total;
    }
}
