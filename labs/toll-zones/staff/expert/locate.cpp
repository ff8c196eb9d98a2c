// A look-up is a chain of cache misses. A batch takes one step of every chain at a time, and
// prefetches what the next step needs, so that the misses overlap.
#include <array>
#include <utility>

#include "test_leaf.hpp"

std::span<const Match> ZoneIndex::locate(std::span<const Fix> batch) {
    std::array<std::uint32_t, batch_size> entry;
    std::array<std::uint32_t, batch_size> descending;
    std::size_t count = 0;
    int shift = root_.bits - root_bits;
    const auto place = [&](std::uint32_t fix, int bits) {
        const std::uint32_t mask = (1 << bits) - 1;
        const std::uint32_t column = (batch[fix].at.x - root_.low.x) >> shift & mask;
        return ((batch[fix].at.y - root_.low.y) >> shift & mask) << bits | column;
    };
    const auto follow = [&](std::uint32_t fix, std::uint32_t found) {
        const bool goes_on = found >= is_table;
        entry[fix] = found & ~is_table;
        descending[count] = fix;
        count += goes_on;
    };

    for (std::uint32_t fix = 0; fix < batch.size(); ++fix) {
        const std::uint32_t found = entries_[place(fix, root_bits)];
        follow(fix, root_.contains(batch[fix].at) ? found : 0);
    }
    while (count > 0) {
        shift -= table_bits;
        for (const std::uint32_t fix : std::span(descending).first(std::exchange(count, 0))) {
            follow(fix, entries_[entry[fix] + place(fix, table_bits)]);
        }
    }
    for (std::uint32_t fix = 0; fix < batch.size(); ++fix) {
        const char* const leaf = reinterpret_cast<const char*>(&items_[entry[fix]]);
        __builtin_prefetch(leaf);
        __builtin_prefetch(leaf + 64);
    }
    Match* out = matches_.data();
    for (std::uint32_t fix = 0; fix < batch.size(); ++fix) {
        out = test_leaf(&items_[entry[fix]], batch[fix].at, fix, out);
    }
    return {matches_.data(), out};
}
