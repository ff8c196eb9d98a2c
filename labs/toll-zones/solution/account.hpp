// What one vehicle has run up in one scheme.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include "permits.hpp"
#include "tariff.hpp"
#include "task.hpp"

class Account {
public:
    Account(std::uint32_t id, const Scheme& scheme) : id_(id), scheme_(scheme) {}

    void add(Moment moment, Amount charge) { charges_by_day_[moment.day] += charge; }

    // In cents. Each day is rounded, discounted and capped by itself, and then the week is capped.
    std::uint64_t due(const Permits& permits) const {
        std::uint64_t cents = 0;
        for (const auto& [day, charges] : charges_by_day_) {
            cents += due_for_day(scheme_, charges, permits.cover(id_, day));
        }
        return std::min<std::uint64_t>(cents, scheme_.weekly_cap);
    }

private:
    std::uint32_t id_;
    const Scheme& scheme_;
    std::map<std::uint32_t, Amount> charges_by_day_;
};
