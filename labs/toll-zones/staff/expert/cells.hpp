// Cuts the zones' edges down to what decides containment within one square cell.
//
// A point is inside a zone if a ray towards +x crosses an odd number of its edges. An edge that is
// wholly to the right of a cell is crossed whenever the ray is between its ends, so only their
// heights matter. Where two such edges meet, their ends cancel. Each end that is left becomes one
// upright stand-in edge just right of the cell, from below the cell up to that height.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "task.hpp"

struct Edge {
    Point low;  // low.y <= high.y
    Point high;
    std::uint32_t zone;

    // Positive if the point is to the left. Exact, since no difference reaches 2^31.
    std::int64_t side_of(Point point) const {
        const std::int64_t across = high.x - low.x;
        const std::int64_t up = high.y - low.y;
        return across * (point.y - low.y) - up * (point.x - low.x);
    }
};

struct Cell {
    Point low;
    int bits;  // its side is 2 to this power

    Point high() const { return {low.x + ((1 << bits) - 1), low.y + ((1 << bits) - 1)}; }
    bool contains(Point point) const {
        return static_cast<std::uint32_t>((point.x - low.x) | (point.y - low.y)) >> bits == 0;
    }
    bool is_stand_in(const Edge& edge) const {
        return std::min(edge.low.x, edge.high.x) > high().x;
    }
    // Whether this is a stand-in that every ray from the cell crosses.
    bool always_crosses(const Edge& edge) const {
        return is_stand_in(edge) && edge.high.y > high().y;
    }
};

// The edges are in the order of their zones, and so are those that are kept.
void clip(std::span<const Edge> edges, Cell cell, std::vector<Edge>& kept);
