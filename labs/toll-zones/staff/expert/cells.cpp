#include "cells.hpp"

#include <algorithm>

namespace {

enum class Place { irrelevant, touching, to_the_right };

Place place_of(const Edge& edge, Point low, Point high) {
    if (edge.high.y < low.y || edge.low.y > high.y || std::max(edge.low.x, edge.high.x) < low.x) {
        return Place::irrelevant;
    }
    if (std::min(edge.low.x, edge.high.x) > high.x) {
        return Place::to_the_right;
    }
    // These are the corners that lie furthest to the edge's right, and to its left.
    const bool leans_right = edge.high.x > edge.low.x;
    if (edge.side_of({high.x, leans_right ? low.y : high.y}) > 0) {
        return Place::to_the_right;
    }
    return edge.side_of({low.x, leans_right ? high.y : low.y}) < 0 ? Place::irrelevant
                                                                   : Place::touching;
}

}  // namespace

void clip(std::span<const Edge> edges, Cell cell, std::vector<Edge>& kept) {
    const Point high = cell.high();
    static std::vector<std::int32_t> heights;
    kept.clear();
    for (const Edge& edge : edges) {
        const Place place = place_of(edge, cell.low, high);
        if (place == Place::touching) {
            kept.push_back(edge);
        } else if (place == Place::to_the_right) {
            for (const std::int32_t end : {edge.low.y, edge.high.y}) {
                const std::int32_t height = std::min(end, high.y + 1);
                const auto same = std::ranges::find(heights, height);
                if (same != heights.end()) {
                    heights.erase(same);
                } else if (height > cell.low.y) {
                    heights.push_back(height);
                }
            }
        }
        if (&edge == &edges.back() || (&edge)[1].zone != edge.zone) {
            for (const std::int32_t height : heights) {
                kept.push_back({{high.x + 1, cell.low.y}, {high.x + 1, height}, edge.zone});
            }
            heights.clear();
        }
    }
}
