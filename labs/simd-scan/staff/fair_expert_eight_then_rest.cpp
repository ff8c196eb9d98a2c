// Takes the quoted bytes out of each block's mask with shifts and XORs, and then writes eight
// offsets whatever their number, and more only if there are more. The end goes byte by byte.
#include <immintrin.h>

#include "task.hpp"

namespace {

std::uint64_t join(__m256i low, __m256i high) {
    const std::uint32_t first = _mm256_movemask_epi8(low);
    const std::uint32_t second = _mm256_movemask_epi8(high);
    return std::uint64_t{second} << 32 | first;
}

__m256i equal(__m256i bytes, char wanted) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(wanted));
}

__m256i delimiters(__m256i bytes) { return _mm256_or_si256(equal(bytes, ','), equal(bytes, '\n')); }

}  // namespace

std::size_t find_separators(std::string_view text, std::span<std::uint32_t> offsets) {
    std::uint32_t* out = offsets.data();
    bool quoted = false;
    std::uint32_t at = 0;
    for (; at + 64 <= text.size(); at += 64) {
        const __m256i low = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&text[at]));
        const __m256i high = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&text[at + 32]));
        std::uint64_t inside = join(equal(low, '"'), equal(high, '"')) ^ quoted;
        for (const int shift : {1, 2, 4, 8, 16, 32}) {
            inside ^= inside << shift;
        }
        quoted = inside >> 63;

        std::uint64_t found = join(delimiters(low), delimiters(high)) & ~inside;
        const int count = _mm_popcnt_u64(found);
        const auto write = [&](int from, int to) {
            for (int i = from; i < to; ++i) {
                out[i] = at + _tzcnt_u64(found);
                found = _blsr_u64(found);
            }
        };
        write(0, 8);
        write(8, count);
        out += count;
    }
    for (; at < text.size(); ++at) {
        quoted ^= text[at] == '"';
        if (!quoted && (text[at] == ',' || text[at] == '\n')) {
            *out++ = at;
        }
    }
    return out - offsets.data();
}
