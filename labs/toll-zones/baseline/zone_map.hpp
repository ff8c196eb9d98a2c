// Finds the zones that apply at a point.
#pragma once

#include <cstdint>
#include <vector>

#include "geometry.hpp"
#include "task.hpp"

// A zone's index in the map.
using ZoneId = std::uint32_t;

class ZoneMap {
public:
    explicit ZoneMap(const TollMap& map);

    const Zone& zone(ZoneId id) const { return entries_[id].zone; }

    // Of the zones that contain the point, the one that ranks highest in each scheme.
    std::vector<ZoneId> zones_applying_at(Point point) const;

private:
    struct Entry {
        Zone zone;
        Polygon shape;
    };

    // In the order of their IDs.
    std::vector<ZoneId> zones_containing(Point point) const;

    std::vector<Entry> entries_;
};
