// Changes one word of the starter: the counter of the block's loop is a std::size_t.
#include <algorithm>

#include "task.hpp"

namespace {

constexpr unsigned block = 64;

// Repeats make long common prefixes, so whole blocks are tested without an early exit.
bool same_block(const std::uint8_t* strand, unsigned a, unsigned b) {
    std::uint8_t difference = 0;
    for (std::size_t k = 0; k < block; ++k) {
        difference |= strand[a + k] ^ strand[b + k];
    }
    return (difference & base_bits) == 0;
}

bool comes_before(const std::uint8_t* strand, unsigned a, unsigned b, unsigned length) {
    unsigned same = 0;
    while (length - same >= block && same_block(strand, a + same, b + same)) {
        same += block;
    }
    for (; same < length; ++same) {
        const int base_a = strand[a + same] & base_bits;
        const int base_b = strand[b + same] & base_bits;
        if (base_a != base_b) {
            return base_a < base_b;
        }
    }
    return a < b;
}

}  // namespace

void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length) {
    std::sort(starts.begin(), starts.end(), [&](std::uint32_t a, std::uint32_t b) {
        return comes_before(strand.data(), a, b, length);
    });
}
