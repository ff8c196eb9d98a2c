// Follows one vehicle in and out of zones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "zone_map.hpp"

struct Event {
    enum class Kind {
        entry,    // the zone has not applied within the grace period
        stay,     // it applied at the fix before, too
        comeback  // it applied within the grace period, but not at the fix before
    };

    Kind kind;
    ZoneId zone;
    std::uint32_t time;
    std::uint32_t seconds;  // of a stay
};

class VisitTracker {
public:
    // Takes the next fix's time and zones, and returns one event for each of those zones.
    std::vector<Event> advance(std::uint32_t time, const std::vector<ZoneId>& zones);

    std::size_t zones_visited() const { return last_seen_.size(); }

private:
    Event classify(std::uint32_t time, ZoneId zone) const;

    std::map<ZoneId, std::uint32_t> last_seen_;
    std::set<ZoneId> current_;
};
