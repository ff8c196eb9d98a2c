// Stage 5 has the final index, and follows one fix down to its leaf before it starts on the next.
#include "test_leaf.hpp"

std::span<const Match> ZoneIndex::locate(std::span<const Fix> batch) {
    Match* out = matches_.data();
    for (std::uint32_t fix = 0; fix < batch.size(); ++fix) {
        const Point at = batch[fix].at;
        if (!root_.contains(at)) {
            continue;
        }
        std::uint32_t entry = is_table;
        for (int bits = root_bits, shift = root_.bits; entry >= is_table; bits = table_bits) {
            shift -= bits;
            const std::uint32_t mask = (1 << bits) - 1;
            const std::uint32_t row = (at.y - root_.low.y) >> shift & mask;
            const std::uint32_t column = (at.x - root_.low.x) >> shift & mask;
            entry = entries_[(entry - is_table) + (row << bits) + column];
        }
        out = test_leaf(&items_[entry], at, fix, out);
    }
    return {matches_.data(), out};
}
