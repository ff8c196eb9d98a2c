// A grid of tables that divide further where the map has detail. A leaf lists the zones that may
// apply in its cell, each with the few edges that decide it there.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cells.hpp"
#include "task.hpp"

// A zone that applies at a fix.
struct Match {
    std::uint32_t fix;  // its index in the batch
    std::uint32_t zone;
};

class ZoneIndex {
public:
    static constexpr std::size_t batch_size = 128;

    // The zones are sorted by scheme, and within one by rank.
    explicit ZoneIndex(std::span<const Zone* const> zones);

    // The matches, in the order of the fixes. They last until the next call.
    std::span<const Match> locate(std::span<const Fix> batch);

private:
    static constexpr int root_bits = 8;
    static constexpr int table_bits = 2;  // so a table fills one cache line
    static constexpr std::uint32_t is_table = 1U << 31;

    // A square of a table's entries, which stands for a cell.
    struct Block {
        std::size_t first;
        int bits;
        int row_bits;
    };

    // In a leaf, this is followed by its edges.
    struct Candidate {
        std::uint32_t zone;
        std::uint32_t scheme;  // from 1
        std::uint32_t edges;
        std::uint16_t starts_inside;
        std::uint16_t is_last;
    };

    union Item {
        Candidate candidate;
        struct {
            Point low;
            Point high;
        } edge;
    };

    void build(std::span<const Edge> edges, Cell cell, Block block);
    std::uint32_t add_leaf(std::span<const Edge> edges, Cell cell);
    Match* test_leaf(const Item* item, Point point, std::uint32_t fix, Match* out) const;

    std::vector<std::uint32_t> schemes_;  // by zone
    Cell root_{};
    std::vector<std::uint32_t> entries_;  // each the position of a table, or of a leaf's first item
    std::vector<Item> items_;
    std::vector<Match> matches_;
    // While building:
    std::vector<std::vector<Edge>> clipped_;    // by the cell's size
    std::vector<std::uint32_t> recent_leaves_;  // by their hash
};
