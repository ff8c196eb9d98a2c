// memcmp is fast, but it sorts by the quality bits first.
#include <algorithm>
#include <cstring>

#include "task.hpp"

void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length) {
    std::sort(starts.begin(), starts.end(), [&](std::uint32_t a, std::uint32_t b) {
        const int order = std::memcmp(strand.data() + a, strand.data() + b, length);
        return order != 0 ? order < 0 : a < b;
    });
}
