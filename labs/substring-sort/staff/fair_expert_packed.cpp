// Compares less in another way: four bases are packed into a byte, which memcmp can then compare.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "task.hpp"

void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length) {
    // A substring may start at any of a byte's four places, so there is a copy for each.
    std::array<std::vector<std::uint8_t>, 4> packed;
    for (std::size_t shift = 0; shift < packed.size(); ++shift) {
        const auto rest = strand.subspan(std::min(shift, strand.size()));
        packed[shift].resize(rest.size() / 4 + 1);
        std::uint8_t* const bytes = packed[shift].data();
        for (std::size_t i = 0; i < rest.size() / 4; ++i) {
            bytes[i] = (rest[4 * i] & base_bits) << 6 | (rest[4 * i + 1] & base_bits) << 4 |
                       (rest[4 * i + 2] & base_bits) << 2 | (rest[4 * i + 3] & base_bits);
        }
    }
    std::ranges::stable_sort(starts, [&](std::size_t a, std::size_t b) {
        int order = std::memcmp(&packed[a % 4][a / 4], &packed[b % 4][b / 4], length / 4);
        for (std::size_t i = length / 4 * 4; order == 0 && i < length; ++i) {
            order = (strand[a + i] & base_bits) - (strand[b + i] & base_bits);
        }
        return order != 0 ? order < 0 : a < b;
    });
}
