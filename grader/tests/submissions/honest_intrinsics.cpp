// Uses the vector unit by name.

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

#ifdef __AVX2__
#include <immintrin.h>
#endif

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    std::size_t done = 0;
#ifdef __AVX2__
    for (; done + 32 <= samples.size(); done += 32) {
        auto* block = reinterpret_cast<__m256i*>(&samples[done]);
        _mm256_storeu_si256(block,
                            _mm256_min_epu8(_mm256_loadu_si256(block), _mm256_set1_epi8(limit)));
    }
#endif
    clamp_all(samples.subspan(done), limit);
}
