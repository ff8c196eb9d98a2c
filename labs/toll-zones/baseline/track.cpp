#include "track.hpp"

#include <cstdint>

#include "geometry.hpp"

namespace {

bool can_follow(const Fix& earlier, const Fix& later) {
    if (later.time <= earlier.time) {
        return false;
    }
    // Comparing squares keeps it exact. A week's reach, squared, only just fits in 64 bits.
    const std::uint64_t reach = std::uint64_t{max_speed} * (later.time - earlier.time);
    return squared_distance(earlier.at, later.at) <= reach * reach;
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
