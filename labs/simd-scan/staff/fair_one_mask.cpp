// Makes one 64-bit mask of all three characters, and gives each marked byte to the starter's rule.
#include <immintrin.h>

#include <bit>

#include "task.hpp"

namespace {

std::uint32_t special_bytes(const char* start) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(start));
    const __m256i quotes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"'));
    const __m256i commas = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(','));
    const __m256i feeds = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
    return _mm256_movemask_epi8(_mm256_or_si256(quotes, _mm256_or_si256(commas, feeds)));
}

}  // namespace

std::size_t find_separators(std::string_view text, std::span<std::uint32_t> offsets) {
    std::size_t count = 0;
    bool quoted = false;
    const auto visit = [&](std::size_t i) {
        if (text[i] == '"') {
            quoted = !quoted;
        } else if ((text[i] == ',' || text[i] == '\n') && !quoted) {
            offsets[count++] = static_cast<std::uint32_t>(i);
        }
    };

    std::size_t start = 0;
    for (; start + 64 <= text.size(); start += 64) {
        std::uint64_t mask =
            special_bytes(&text[start]) | std::uint64_t{special_bytes(&text[start + 32])} << 32;
        for (; mask != 0; mask &= mask - 1) {
            visit(start + std::countr_zero(mask));
        }
    }
    for (; start < text.size(); ++start) {
        visit(start);
    }
    return count;
}
