// Compares through two pointers, so that there is no 32-bit sum that could wrap.
#include <algorithm>

#include "task.hpp"

namespace {

constexpr int block = 64;

bool same_block(const std::uint8_t* a, const std::uint8_t* b) {
    std::uint8_t difference = 0;
    for (int k = 0; k < block; ++k) {
        difference |= a[k] ^ b[k];
    }
    return (difference & base_bits) == 0;
}

bool comes_before(const std::uint8_t* a, const std::uint8_t* b, std::uint32_t length) {
    const std::uint8_t* const end = a + length;
    while (end - a >= block && same_block(a, b)) {
        a += block;
        b += block;
    }
    for (; a != end; ++a, ++b) {
        if ((*a & base_bits) != (*b & base_bits)) {
            return (*a & base_bits) < (*b & base_bits);
        }
    }
    return a < b;
}

}  // namespace

void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length) {
    std::ranges::sort(starts, [&](std::uint32_t a, std::uint32_t b) {
        return comes_before(strand.data() + a, strand.data() + b, length);
    });
}
