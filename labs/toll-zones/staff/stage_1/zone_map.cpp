#include "zone_map.hpp"

#include <map>

ZoneMap::ZoneMap(const TollMap& map) {
    std::vector<Box> boxes;
    for (const Zone& zone : map.zones) {
        entries_.push_back({zone, Polygon(zone.rings)});
        boxes.push_back(entries_.back().shape.box());
    }
    boxes_ = BoxIndex(boxes);
}

std::vector<ZoneId> ZoneMap::zones_containing(Point point) const {
    std::vector<ZoneId> found;
    boxes_.for_each_around(point, [&](ZoneId id) {
        if (entries_[id].shape.contains(point)) {
            found.push_back(id);
        }
    });
    return found;
}

std::vector<ZoneId> ZoneMap::zones_applying_at(Point point) const {
    std::map<std::uint32_t, ZoneId> best_by_scheme;
    for (const ZoneId id : zones_containing(point)) {
        const auto [best, is_first] = best_by_scheme.emplace(zone(id).scheme, id);
        // Where priorities are equal, the earlier zone stays.
        if (!is_first && zone(id).priority > zone(best->second).priority) {
            best->second = id;
        }
    }
    std::vector<ZoneId> applying;
    for (const auto& [scheme, id] : best_by_scheme) {
        applying.push_back(id);
    }
    return applying;
}
