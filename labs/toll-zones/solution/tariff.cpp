#include "tariff.hpp"

#include <algorithm>

namespace {

constexpr std::uint64_t seconds_per_minute = 60;
constexpr std::uint64_t parts_per_cent = 100 * seconds_per_minute;

bool covers(const Band& band, Moment moment) {
    const bool on_that_day = (band.days >> moment.day & 1) != 0;
    return on_that_day && band.from <= moment.second && moment.second < band.until;
}

}  // namespace

Amount Amount::percent_of_cents(std::uint32_t percent, std::uint32_t cents) {
    return Amount(seconds_per_minute * percent * cents);
}

Amount Amount::percent_of_rate(std::uint32_t percent, std::uint32_t cents_per_minute,
                               std::uint32_t seconds) {
    return Amount(std::uint64_t{percent} * cents_per_minute * seconds);
}

std::uint64_t Amount::rounded_up_to_cents() const {
    return (parts_ + parts_per_cent - 1) / parts_per_cent;
}

std::uint32_t percent_at(const Scheme& scheme, Moment moment) {
    for (const Band& band : scheme.bands) {
        if (covers(band, moment)) {
            return band.percent;
        }
    }
    return 0;
}

Amount entry_charge(const Zone& zone, const Scheme& scheme, VehicleClass vehicle, Moment moment) {
    const std::uint32_t cents = zone.entry_cents.at(static_cast<std::size_t>(vehicle));
    return Amount::percent_of_cents(percent_at(scheme, moment), cents);
}

Amount stay_charge(const Zone& zone, const Scheme& scheme, std::uint32_t seconds, Moment moment) {
    return Amount::percent_of_rate(percent_at(scheme, moment), zone.cents_per_minute, seconds);
}

std::uint64_t due_for_day(const Scheme& scheme, Amount charges, bool has_permit) {
    std::uint64_t cents = charges.rounded_up_to_cents();
    if (has_permit) {
        cents = cents * scheme.permit_percent / 100;
    }
    return std::min<std::uint64_t>(cents, scheme.daily_cap);
}
