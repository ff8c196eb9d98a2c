// Works out the quotes with shifts and XORs, but still loops once for each separator, and so
// mispredicts the end of that loop in most blocks.
#include <immintrin.h>

#include <array>
#include <bit>

#include "task.hpp"

namespace {

constexpr std::size_t block_size = 64;

// Bit i is set if byte i of the block is `wanted`.
std::uint64_t match(const char* block, char wanted) {
    const auto half = [&](const char* start) -> std::uint32_t {
        const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(start));
        return _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(wanted)));
    };
    return half(block) | std::uint64_t{half(block + 32)} << 32;
}

// Bit i of the result is the XOR of bits 0 to i. Each step doubles the stretch that a bit covers.
std::uint64_t prefix_xor(std::uint64_t bits) {
    for (int shift = 1; shift < 64; shift *= 2) {
        bits ^= bits << shift;
    }
    return bits;
}

void write_offsets(std::uint64_t bits, std::uint32_t base, std::uint32_t* out) {
    for (; bits != 0; bits &= bits - 1) {
        *out++ = base + std::countr_zero(bits);
    }
}

}  // namespace

std::size_t find_separators(std::string_view text, std::span<std::uint32_t> offsets) {
    std::size_t count = 0;
    std::uint64_t carry = 0;  // all ones if the last block ended inside quotes
    const auto scan = [&](const char* block, std::size_t start) {
        const std::uint64_t quoted = prefix_xor(match(block, '"')) ^ carry;
        carry = -(quoted >> 63);
        const std::uint64_t separators = (match(block, ',') | match(block, '\n')) & ~quoted;
        write_offsets(separators, static_cast<std::uint32_t>(start), &offsets[count]);
        count += std::popcount(separators);
    };

    std::size_t start = 0;
    for (; start + block_size <= text.size(); start += block_size) {
        scan(&text[start], start);
    }
    // A whole block would reach past the text, so the rest is copied. Zeros match nothing.
    std::array<char, block_size> tail{};
    text.copy(tail.data(), block_size, start);
    scan(tail.data(), start);
    return count;
}
