#include "zone_map.hpp"

#include <map>

ZoneMap::ZoneMap(const TollMap& map) {
    for (const Zone& zone : map.zones) {
        entries_.push_back({zone, Polygon(zone.rings)});
    }
}

std::vector<ZoneId> ZoneMap::zones_containing(Point point) const {
    std::vector<ZoneId> found;
    for (ZoneId id = 0; id < entries_.size(); ++id) {
        const Polygon& shape = entries_[id].shape;
        // The box is far cheaper to test than the polygon, and rules out most zones.
        if (shape.box().contains(point) && shape.contains(point)) {
            found.push_back(id);
        }
    }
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
