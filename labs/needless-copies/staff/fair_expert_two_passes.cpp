// Lists the separators of each 4 KiB first, with vector comparisons. A second loop then copies
// every name as 32 bytes, and lets arithmetic decide whether it stays.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "task.hpp"

namespace {

constexpr std::size_t chunk_size = 4096;

// Writes the place of each '/' and '\n' from `at` to `end`, and perhaps some junk after them.
std::uint32_t* list_separators(const char* text, std::size_t at, std::size_t end,
                               std::uint32_t* out) {
#ifdef __AVX2__
    const auto find = [](const char* start) -> std::uint32_t {
        const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(start));
        return _mm256_movemask_epi8(
            _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('/')),
                            _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'))));
    };
    for (; at + 64 <= end; at += 64) {
        std::uint64_t bits = find(text + at) | std::uint64_t{find(text + at + 32)} << 32;
        const int count = std::popcount(bits);
        for (int done = 0; done < count; done += 8) {
            for (int i = 0; i < 8; ++i) {
                out[done + i] = at + _tzcnt_u64(bits);
                bits &= bits - 1;
            }
        }
        out += count;
    }
#endif
    for (; at < end; ++at) {
        *out = at;
        out += text[at] == '/' || text[at] == '\n';
    }
    return out;
}

}  // namespace

std::size_t tidy_paths(std::string_view listing, std::span<char> tidied) {
    const char* const text = listing.data();
    std::array<std::uint32_t, chunk_size + 8> stops;
    std::vector<std::uint32_t> ends{0};  // of the output, for each number of kept names
    std::size_t depth = 0;
    std::size_t slash = 0;
    for (std::size_t chunk = 1; chunk < listing.size(); chunk += chunk_size) {
        ends.resize(std::max(ends.size(), depth + chunk_size + 1));
        const std::size_t end = std::min(chunk + chunk_size, listing.size());
        for (const std::size_t stop :
             std::span(stops.data(), list_separators(text, chunk, end, stops.data()))) {
            const std::size_t length = stop - slash;
            const std::size_t written = ends[depth];
            if (length > 32 || slash + 32 >= listing.size()) {
                std::memcpy(&tidied[written], text + slash, length);
            } else {
                std::memcpy(&tidied[written], text + slash, 32);
            }
            ends[depth + 1] = written + length;

            const bool dot = text[slash + 1] == '.';
            const bool here = (length == 1) | ((length == 2) & dot);
            const bool up = (length == 3) & dot & (text[stop - 1] == '.');
            depth += !(here | up) - (up & (depth != 0));
            slash = stop;

            if (text[stop] == '\n') {
                std::size_t last = ends[depth];
                if (depth == 0) {
                    tidied[last++] = '/';
                }
                tidied[last] = '\n';
                ends[0] = last + 1;
                depth = 0;
            }
        }
    }
    return ends[0];
}
