// What an entry or a stay costs.
#pragma once

#include <cstdint>

#include "task.hpp"

// An exact amount of money. A charge has a percentage and a number of seconds in it, so it is a
// whole number of 6,000ths of a cent.
class Amount {
public:
    Amount() = default;

    static Amount percent_of_cents(std::uint32_t percent, std::uint32_t cents);
    static Amount percent_of_rate(std::uint32_t percent, std::uint32_t cents_per_minute,
                                  std::uint32_t seconds);

    Amount& operator+=(Amount other) {
        parts_ += other.parts_;
        return *this;
    }

    std::uint64_t rounded_up_to_cents() const;

private:
    explicit Amount(std::uint64_t parts) : parts_(parts) {}

    std::uint64_t parts_ = 0;
};

// A second of the week.
struct Moment {
    std::uint32_t day;     // from 0 for Monday
    std::uint32_t second;  // of that day

    static Moment at(std::uint32_t time) {
        return {time / seconds_per_day, time % seconds_per_day};
    }
};

// The percentage of the first band that covers the moment, or zero if none does.
std::uint32_t percent_at(const Scheme& scheme, Moment moment);

Amount entry_charge(const Zone& zone, const Scheme& scheme, VehicleClass vehicle, Moment moment);

// For a stay that ends at this moment.
Amount stay_charge(const Zone& zone, const Scheme& scheme, std::uint32_t seconds, Moment moment);

// What is due for one day's charges in one scheme, in cents.
std::uint64_t due_for_day(const Scheme& scheme, Amount charges, bool has_permit);
