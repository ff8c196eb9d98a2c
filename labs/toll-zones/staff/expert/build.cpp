// Builds the index, off the clock.
#include <algorithm>
#include <string_view>

#include "zone_index.hpp"

namespace {

// A deeper index has smaller leaves but more misses. Four vertices to a cell measured best.
bool is_worth_dividing(std::span<const Edge> edges, Cell cell) {
    std::size_t ends = 0;
    for (const Edge& edge : edges) {
        ends += cell.contains(edge.low) + cell.contains(edge.high);
    }
    return ends > 8 && cell.bits >= 2;
}

}  // namespace

ZoneIndex::ZoneIndex(std::span<const Zone* const> zones)
    : entries_(1 << 2 * root_bits),
      items_(1, Item{{0, 0, 0, 0, 1}}),
      clipped_(31),
      recent_leaves_(1 << 16) {
    std::vector<Edge> edges;
    Point low{max_coordinate, max_coordinate};
    for (std::uint32_t zone = 0; zone < zones.size(); ++zone) {
        schemes_.push_back(zones[zone]->scheme + 1);
        for (const std::vector<Point>& ring : zones[zone]->rings) {
            for (Point from = ring.back(); const Point to : ring) {
                edges.push_back(from.y < to.y ? Edge{from, to, zone} : Edge{to, from, zone});
                low = {std::min(low.x, to.x), std::min(low.y, to.y)};
                from = to;
            }
        }
    }
    root_ = {low, root_bits};
    for (const Edge& edge : edges) {
        while (!root_.contains(edge.low) || !root_.contains(edge.high)) {
            ++root_.bits;
        }
    }
    matches_.resize(batch_size);
    build(edges, root_, {0, root_bits, root_bits});
}

void ZoneIndex::build(std::span<const Edge> edges, Cell cell, Block block) {
    if (block.bits == 0 && is_worth_dividing(edges, cell)) {
        entries_[block.first] = is_table | static_cast<std::uint32_t>(entries_.size());
        block = {entries_.size(), table_bits, table_bits};
        entries_.resize(entries_.size() + (1 << 2 * table_bits));
    }
    const auto is_plain = [&](const Edge& edge) { return cell.always_crosses(edge); };
    // Within a table, dividing costs a look-up nothing.
    if (block.bits == 0 || std::ranges::all_of(edges, is_plain)) {
        const std::uint32_t leaf = add_leaf(edges, cell);
        for (std::size_t row = 0; row < 1U << block.bits; ++row) {
            std::fill_n(&entries_[block.first + (row << block.row_bits)], 1 << block.bits, leaf);
        }
        return;
    }
    --cell.bits;
    --block.bits;
    for (const int y : {0, 1}) {
        for (const int x : {0, 1}) {
            const Cell part{{cell.low.x + (x << cell.bits), cell.low.y + (y << cell.bits)},
                            cell.bits};
            const std::size_t first = block.first + (((y << block.row_bits) + x) << block.bits);
            clip(edges, part, clipped_[part.bits]);
            build(clipped_[part.bits], part, {first, block.bits, block.row_bits});
        }
    }
}

std::uint32_t ZoneIndex::add_leaf(std::span<const Edge> edges, Cell cell) {
    if (edges.empty()) {
        return 0;
    }
    const std::size_t leaf = items_.size();
    std::size_t current = 0;  // the item of the zone whose edges these are
    for (Edge edge : edges) {
        const Candidate last = items_[current].candidate;
        if (current == 0 || last.zone != edge.zone) {
            if (last.scheme == schemes_[edge.zone] && last.edges == 0) {
                continue;  // a zone of higher rank covers the whole cell
            }
            current = items_.size();
            items_.push_back({{edge.zone, schemes_[edge.zone], 0, 0, 0}});
        }
        if (cell.always_crosses(edge)) {
            items_[current].candidate.starts_inside = 1;
            continue;
        }
        if (cell.is_stand_in(edge)) {
            // Moved to the rim of the world, it is the same in neighbouring cells.
            edge.low = {max_coordinate + 1, -max_coordinate};
            edge.high.x = edge.low.x;
        }
        ++items_[current].candidate.edges;
        items_.push_back({.edge = {edge.low, edge.high}});
    }
    items_[current].candidate.is_last = 1;
    const std::size_t count = items_.size() - leaf;
    matches_.resize(std::max(matches_.size(), batch_size * count));

    // Cells that the same edges cross share one leaf, which keeps the index small.
    const auto bytes_at = [&](std::size_t first) {
        return std::string_view(reinterpret_cast<const char*>(&items_[first]),
                                count * sizeof(Item));
    };
    std::uint32_t& recent =
        recent_leaves_[std::hash<std::string_view>()(bytes_at(leaf)) % recent_leaves_.size()];
    if (bytes_at(recent) == bytes_at(leaf)) {
        items_.resize(leaf);
        return recent;
    }
    return recent = static_cast<std::uint32_t>(leaf);
}
