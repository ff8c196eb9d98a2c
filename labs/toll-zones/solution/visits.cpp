#include "visits.hpp"

Event VisitTracker::classify(std::uint32_t time, ZoneId zone) const {
    const auto seen = last_seen_.find(zone);
    if (seen == last_seen_.end() || time - seen->second > grace_seconds) {
        return {Event::Kind::entry, zone, time, 0};
    }
    if (current_.contains(zone)) {
        return {Event::Kind::stay, zone, time, time - seen->second};
    }
    return {Event::Kind::comeback, zone, time, 0};
}

std::vector<Event> VisitTracker::advance(std::uint32_t time, const std::vector<ZoneId>& zones) {
    std::vector<Event> events;
    for (const ZoneId zone : zones) {
        events.push_back(classify(time, zone));
        last_seen_[zone] = time;
    }
    current_ = std::set<ZoneId>(zones.begin(), zones.end());
    return events;
}
