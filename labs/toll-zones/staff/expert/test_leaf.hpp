#pragma once

#include <algorithm>

#include "zone_index.hpp"

// Writes a match for the first zone of each scheme that contains the point. Whether a ray crosses
// an edge is a coin toss, so that takes no branch.
inline Match* ZoneIndex::test_leaf(const Item* item, Point point, std::uint32_t fix,
                                   Match* out) const {
    std::uint32_t settled_scheme = 0;
    for (bool more = true; more;) {
        const Candidate candidate = item++->candidate;
        more = !candidate.is_last;
        bool inside = candidate.starts_inside;
        bool on_an_edge = false;
        for (const Item* const end = item + candidate.edges; item != end; ++item) {
            const auto [low, high] = item->edge;
            const std::int64_t side = Edge{low, high, 0}.side_of(point);
            inside ^= (low.y <= point.y) & (point.y < high.y) & (side > 0);
            if (side == 0) [[unlikely]] {
                const auto [left, right] = std::minmax(low.x, high.x);
                on_an_edge |=
                    left <= point.x && point.x <= right && low.y <= point.y && point.y <= high.y;
            }
        }
        const bool applies = (inside | on_an_edge) & (candidate.scheme != settled_scheme);
        *out = {fix, candidate.zone};
        out += applies;
        settled_scheme = applies ? candidate.scheme : settled_scheme;
    }
    return out;
}
