// Compares the strengths as unsigned bytes, and widens the shuffle from a table of 2 KiB that is
// filled in each call.
#include <array>
#include <bit>

#include "task.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

std::size_t keep_strong(std::span<const Echo> echoes, std::uint8_t threshold,
                        std::span<Echo> kept) {
    std::size_t count = 0;
    std::size_t done = 0;
#ifdef __AVX2__
    std::array<std::uint64_t, 256> shuffles{};
    for (unsigned mask = 1; mask < shuffles.size(); ++mask) {
        shuffles[mask] = shuffles[mask & (mask - 1)] << 8 | std::countr_zero(mask);
    }
    const __m256i least = _mm256_set1_epi8(static_cast<char>(threshold));
    for (; done + 8 <= echoes.size(); done += 8) {
        const __m256i block = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&echoes[done]));
        // The strength is an echo's top byte, so its result lands in the lane's sign bit.
        const __m256i strong = _mm256_cmpeq_epi8(_mm256_max_epu8(block, least), block);
        const unsigned mask = _mm256_movemask_ps(_mm256_castsi256_ps(strong));
        const __m256i shuffle = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(shuffles[mask]));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(&kept[count]),
                            _mm256_permutevar8x32_epi32(block, shuffle));
        count += std::popcount(mask);
    }
#endif
    for (; done < echoes.size(); ++done) {
        kept[count] = echoes[done];
        count += echoes[done].strength >= threshold;
    }
    return count;
}
