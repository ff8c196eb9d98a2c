// One vehicle's visits and charges at a time, in flat arrays that are never cleared.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "task.hpp"

class Ledger {
public:
    Ledger(std::span<const Zone* const> zones, const std::vector<Scheme>& schemes) {
        for (const Zone* zone : zones) {
            zones_.push_back({zone->entry_cents, zone->cents_per_minute, zone->scheme});
        }
        for (const Scheme& scheme : schemes) {
            accounts_.push_back({&scheme});
        }
    }

    void begin(const Trace& trace) {
        trace_ = trace;
        bill_ = {};
    }

    // `number` counts the kept fixes of this trace, from 1.
    void match(std::uint32_t index, std::uint32_t number, std::uint32_t time) {
        ZoneState& zone = zones_[index];
        if (zone.last_number == 0) [[unlikely]] {
            visited_.push_back(index);
        }
        const std::uint32_t away = time - zone.last_time;
        const bool enters = (zone.last_number == 0) | (away > grace_seconds);
        const bool stays = !enters & (zone.last_number + 1 == number);
        zone.last_number = number;
        zone.last_time = time;

        Account& account = accounts_[zone.scheme];
        if (time >= account.valid_until) [[unlikely]] {
            look_up_band(zone.scheme, time);
        }
        const std::uint64_t entry =
            enters * 60 * zone.entry_cents[static_cast<std::size_t>(trace_.vehicle)];
        account.charges += (entry + stays * away * zone.cents_per_minute) * account.percent;
        bill_.entries += enters;
        ++bill_.matches;
    }

    Bill finish() {
        for (const std::uint32_t index : visited_) {
            zones_[index].last_number = 0;
            const std::uint32_t scheme = zones_[index].scheme;
            settle(scheme);
            Account& account = accounts_[scheme];
            bill_.cents +=
                std::min<std::uint64_t>(std::exchange(account.week, 0), account.scheme->weekly_cap);
        }
        bill_.zones = static_cast<std::uint32_t>(visited_.size());
        visited_.clear();
        return bill_;
    }

private:
    struct alignas(32) ZoneState {
        std::array<std::uint32_t, 3> entry_cents;
        std::uint32_t cents_per_minute;
        std::uint32_t scheme;
        std::uint32_t last_number = 0;
        std::uint32_t last_time = 0;
    };

    // One day's charges in a scheme, and its percentage until the next band begins or ends.
    struct Account {
        const Scheme* scheme;
        std::uint64_t charges = 0;  // in 6,000ths of a cent
        std::uint64_t week = 0;     // the cents of the days that are settled
        std::uint32_t day = 0;
        std::uint32_t percent = 0;
        std::uint32_t valid_until = 0;
    };

    void look_up_band(std::uint32_t scheme, std::uint32_t time) {
        Account& account = accounts_[scheme];
        const std::uint32_t day = time / seconds_per_day;
        const std::uint32_t second = time % seconds_per_day;
        if (day != account.day) {
            settle(scheme);
        }
        account.day = day;
        account.percent = 0;
        std::uint32_t until = seconds_per_day;
        for (const Band& band : account.scheme->bands) {
            if ((band.days >> day & 1) == 0 || second >= band.until) {
                continue;
            }
            until = std::min(until, second < band.from ? band.from : band.until);
            if (second >= band.from) {
                account.percent = band.percent;
                break;
            }
        }
        account.valid_until = day * seconds_per_day + until;
    }

    void settle(std::uint32_t scheme) {
        Account& account = accounts_[scheme];
        const bool has_permit = std::ranges::any_of(trace_.permits, [&](Permit permit) {
            return permit.scheme == scheme && (permit.days >> account.day & 1) != 0;
        });
        const std::uint64_t percent = has_permit ? account.scheme->permit_percent : 100;
        const std::uint64_t cents = (account.charges + 5999) / 6000 * percent / 100;
        account.week += std::min<std::uint64_t>(cents, account.scheme->daily_cap);
        account.charges = 0;
        account.valid_until = 0;
    }

    std::vector<ZoneState> zones_;
    std::vector<Account> accounts_;
    std::vector<std::uint32_t> visited_;
    Trace trace_{};
    Bill bill_;
};
