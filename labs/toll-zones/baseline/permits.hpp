// On which days one vehicle has a permit for each scheme.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "task.hpp"

class Permits {
public:
    explicit Permits(std::span<const Permit> permits) {
        // A vehicle may hold several for one scheme, such as one for weekdays and one for Saturday.
        for (const Permit& permit : permits) {
            days_by_scheme_[permit.scheme] |= permit.days;
        }
    }

    bool cover(std::uint32_t scheme, std::uint32_t day) const {
        const auto found = days_by_scheme_.find(scheme);
        return found != days_by_scheme_.end() && (found->second >> day & 1) != 0;
    }

private:
    std::map<std::uint32_t, std::uint32_t> days_by_scheme_;
};
