// A quicksort that passes down how many bases each part is known to share with its pivot, and so
// within itself. Comparisons in that part start after them.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::size_t block = 64;

std::size_t common_prefix(const std::uint8_t* a, const std::uint8_t* b, std::size_t same,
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
    while (same < length && ((a[same] ^ b[same]) & base_bits) == 0) {
        ++same;
    }
    return same;
}

struct Entry {
    std::uint32_t start;
    std::uint32_t shared = 0;  // bases in common with the latest pivot
    int side = 0;              // negative if it comes before that pivot, positive if after

    // The more an entry shares with the pivot, the closer to it it belongs.
    std::int64_t place() const { return side * ((std::int64_t{1} << 32) - shared); }
};

void sort_from(const std::uint8_t* strand, std::size_t length, std::span<Entry> entries,
               std::size_t known) {
    if (known == length) {
        std::ranges::sort(entries, {}, &Entry::start);
        return;
    }
    const std::uint8_t* pivot = strand + entries[entries.size() / 2].start;
    for (Entry& entry : entries) {
        const std::uint8_t* text = strand + entry.start;
        const std::size_t same = text == pivot ? length : common_prefix(text, pivot, known, length);
        entry.shared = same;
        entry.side = same == length                                         ? 0
                     : (text[same] & base_bits) < (pivot[same] & base_bits) ? -1
                                                                            : 1;
    }
    std::ranges::sort(entries, {}, &Entry::place);
    while (!entries.empty()) {
        const Entry first = entries.front();
        const auto end = std::ranges::find_if(
            entries, [&](Entry entry) { return entry.place() != first.place(); });
        const std::size_t count = end - entries.begin();
        if (count > 1) {
            sort_from(strand, length, entries.first(count), first.shared);
        }
        entries = entries.subspan(count);
    }
}

}  // namespace

void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length) {
    if (starts.empty()) {
        return;
    }
    std::vector<Entry> entries;
    for (const std::uint32_t start : starts) {
        entries.push_back({.start = start});
    }
    sort_from(strand.data(), length, entries, 0);
    std::ranges::transform(entries, starts.begin(), &Entry::start);
}
