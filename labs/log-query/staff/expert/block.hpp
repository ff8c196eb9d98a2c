// 64 bytes of text, as masks with one bit for each byte.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

class Block {
public:
    explicit Block(const char* at) : low_(load(at)), high_(load(at + 32)) {}

    std::uint64_t equal(char c) const { return bits(low_ == c) | bits(high_ == c) << 32; }

    // How many of the first 32 bytes match before one differs.
    std::size_t common_start(const Block& other) const {
        return std::countr_one(bits(low_ == other.low_));
    }

    // Within the first 32 bytes.
    template <char... wanted>
    std::uint32_t any_of() const {
        return bits(((low_ == wanted) | ...));
    }

private:
    using Bytes [[gnu::vector_size(32)]] = signed char;

    // Not memcpy, which GCC would do in halves through the stack.
    static Bytes load(const char* at) {
        using Unaligned [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = signed char;
        return *reinterpret_cast<const Unaligned*>(at);
    }

    static std::uint64_t bits(Bytes flags) {
#ifdef __AVX2__
        return static_cast<std::uint32_t>(_mm256_movemask_epi8(__m256i(flags)));
#else
        std::uint64_t mask = 0;
        for (int i = 0; i < 32; ++i) {
            mask |= static_cast<std::uint64_t>(flags[i] & 1) << i;
        }
        return mask;
#endif
    }

    Bytes low_;
    Bytes high_;
};

// One of these characters must follow.
template <char... wanted>
inline const char* find_any(const char* at) {
    for (;; at += 32) {
        if (const std::uint32_t places = Block(at).any_of<wanted...>()) [[likely]] {
            return at + std::countr_zero(places);
        }
    }
}

// A line's end is seldom near, so this takes longer steps.
inline const char* find_newline(const char* at) {
    for (;; at += 128) {
        const std::uint64_t near = Block(at).equal('\n');
        const std::uint64_t far = Block(at + 64).equal('\n');
        if ((near | far) != 0) {
            return at + std::countr_zero(near) + (near == 0) * std::countr_zero(far);
        }
    }
}

// The rest is compared only where the first and last bytes both fit.
inline bool contains(std::string_view text, std::string_view needle) {
    for (std::size_t from = 0; from + needle.size() <= text.size(); from += 64) {
        std::uint64_t places =
            needle.empty() ? 1
                           : Block(&text[from]).equal(needle.front()) &
                                 Block(&text[from + needle.size() - 1]).equal(needle.back());
        for (; places != 0; places &= places - 1) {
            if (text.substr(std::min(from + std::countr_zero(places), text.size()))
                    .starts_with(needle)) {
                return true;
            }
        }
    }
    return false;
}

// Bit i of the result is the XOR of bits 0 to i.
inline std::uint64_t prefix_xor(std::uint64_t bits) {
    for (int shift = 1; shift < 64; shift *= 2) {
        bits ^= bits << shift;
    }
    return bits;
}
