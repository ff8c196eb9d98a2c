// Gives each lane of a vector its own block size, so a file is converted once for 32 of them. The
// products are rounded down, and added up as doubles.
#include <algorithm>
#include <array>
#include <cmath>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "task.hpp"

namespace {

constexpr std::size_t group = 32;
constexpr std::size_t most_files = 1 << 16;  // so that a sum stays exact in a double
using Group = std::array<double, group>;

Group sum_quotients(std::span<const std::uint32_t> files, const Group& reciprocals) {
    Group sums{};
    for (const std::uint32_t file : files) {
        const double size = file + 0.5;  // or an exact multiple could fall short
#ifdef __AVX2__
        for (std::size_t k = 0; k < group; k += 4) {
            const __m256d quotients = _mm256_floor_pd(size * _mm256_loadu_pd(&reciprocals[k]));
            _mm256_storeu_pd(&sums[k], _mm256_loadu_pd(&sums[k]) + quotients);
        }
#else
        for (std::size_t k = 0; k < group; ++k) {
            sums[k] += std::floor(size * reciprocals[k]);
        }
#endif
    }
    return sums;
}

}  // namespace

void count_full_blocks(std::span<const std::uint32_t> file_sizes,
                       std::span<const std::uint32_t> block_sizes,
                       std::span<std::uint64_t> totals) {
    std::ranges::fill(totals, 0);
    for (std::size_t first = 0; first < block_sizes.size(); first += group) {
        const std::size_t count = std::min(group, block_sizes.size() - first);
        Group reciprocals{};
        for (std::size_t k = 0; k < count; ++k) {
            reciprocals[k] = 1.0 / block_sizes[first + k];
        }
        for (std::size_t done = 0; done < file_sizes.size(); done += most_files) {
            const std::size_t files = std::min(most_files, file_sizes.size() - done);
            const Group sums = sum_quotients(file_sizes.subspan(done, files), reciprocals);
            for (std::size_t k = 0; k < count; ++k) {
                totals[first + k] += static_cast<std::uint64_t>(sums[k]);
            }
        }
    }
}
