// Finds the separators 64 bytes at a time, but still branches on each name and copies it with a
// call to memcpy.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "task.hpp"

namespace {

constexpr std::size_t block_size = 64;

// One bit for each '/' or '\n' among the first 64 characters.
std::uint64_t separators(std::string_view text) {
    std::uint64_t bits = 0;
#ifdef __AVX2__
    if (text.size() >= block_size) {
        for (const int half : {0, 32}) {
            const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&text[half]));
            const __m256i found = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('/')),
                                                  _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n')));
            bits |= std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(found))} << half;
        }
        return bits;
    }
#endif
    for (std::size_t i = 0; i < std::min(text.size(), block_size); ++i) {
        bits |= std::uint64_t{text[i] == '/' || text[i] == '\n'} << i;
    }
    return bits;
}

}  // namespace

std::size_t tidy_paths(std::string_view listing, std::span<char> tidied) {
    std::vector<char*> starts;  // of the kept names, in the output
    char* out = tidied.data();
    std::size_t start = 1;
    for (std::size_t block = 1; block < listing.size(); block += block_size) {
        for (std::uint64_t bits = separators(listing.substr(block)); bits != 0; bits &= bits - 1) {
            const std::size_t stop = block + std::countr_zero(bits);
            const std::string_view name(&listing[start], stop - start);
            start = stop + 1;
            if (name == "..") {
                if (!starts.empty()) {
                    out = starts.back();
                    starts.pop_back();
                }
            } else if (!name.empty() && name != ".") {
                starts.push_back(out);
                *out++ = '/';
                out += name.copy(out, name.size());
            }
            if (listing[stop] == '\n') {
                if (starts.empty()) {
                    *out++ = '/';
                }
                *out++ = '\n';
                starts.clear();
            }
        }
    }
    return out - tidied.data();
}
