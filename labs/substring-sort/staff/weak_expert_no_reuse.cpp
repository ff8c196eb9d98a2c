// Fewer comparisons, and wide steps in each, but every one still starts at the first base.
#include <algorithm>

#include "task.hpp"

namespace {

template <std::size_t block>
std::size_t skip_blocks(const std::uint8_t* a, const std::uint8_t* b, std::size_t same,
                        std::size_t length) {
    for (; length - same >= block; same += block) {
        std::uint8_t difference = 0;
        for (std::size_t k = 0; k < block; ++k) {
            difference |= a[same + k] ^ b[same + k];
        }
        if ((difference & base_bits) != 0) {
            break;
        }
    }
    return same;
}

bool comes_before(const std::uint8_t* a, const std::uint8_t* b, std::size_t length) {
    std::size_t same = skip_blocks<256>(a, b, 0, length);
    for (same = skip_blocks<32>(a, b, same, length); same < length; ++same) {
        if (((a[same] ^ b[same]) & base_bits) != 0) {
            return (a[same] & base_bits) < (b[same] & base_bits);
        }
    }
    return a < b;
}

}  // namespace

void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length) {
    std::ranges::stable_sort(starts, [&](std::uint32_t a, std::uint32_t b) {
        return comes_before(strand.data() + a, strand.data() + b, length);
    });
}
