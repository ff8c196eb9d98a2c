// Compares eight echoes at once, but then copies the strong ones singly, one for each set bit.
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
    const __m256i too_weak = _mm256_set1_epi32(threshold - 1);
    for (; done + 64 <= echoes.size(); done += 64) {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < 64; i += 8) {
            const __m256i block =
                _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&echoes[done + i]));
            const __m256i strong = _mm256_cmpgt_epi32(_mm256_srli_epi32(block, 24), too_weak);
            const std::uint64_t mask = _mm256_movemask_ps(_mm256_castsi256_ps(strong));
            bits |= mask << i;
        }
        for (; bits != 0; bits &= bits - 1) {
            kept[count++] = echoes[done + std::countr_zero(bits)];
        }
    }
#endif
    for (; done < echoes.size(); ++done) {
        kept[count] = echoes[done];
        count += echoes[done].strength >= threshold;
    }
    return count;
}
