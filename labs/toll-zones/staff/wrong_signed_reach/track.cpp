// Wrong: after a gap of five days, the square of the reach is too large for a signed number.
#include "track.hpp"

#include <cstdint>

#include "geometry.hpp"

namespace {

bool can_follow(const Fix& earlier, const Fix& later) {
    if (later.time <= earlier.time) {
        return false;
    }
    const std::int64_t reach = std::int64_t{max_speed} * (later.time - earlier.time);
    return static_cast<std::int64_t>(squared_distance(earlier.at, later.at)) <= reach * reach;
}

}  // namespace

std::vector<Fix> plausible_fixes(std::span<const Fix> fixes) {
    std::vector<Fix> kept;
    for (const Fix& fix : fixes) {
        if (kept.empty() || can_follow(kept.back(), fix)) {
            kept.push_back(fix);
        }
    }
    return kept;
}
