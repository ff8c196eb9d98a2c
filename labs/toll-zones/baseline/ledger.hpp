// One vehicle's charges.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "account.hpp"
#include "permits.hpp"
#include "task.hpp"
#include "visits.hpp"

class Ledger {
public:
    Ledger(const std::vector<Scheme>& schemes, const Trace& trace);

    void charge(const Zone& zone, const Event& event);

    // In cents, after permits and caps.
    std::uint64_t total() const;

private:
    const std::vector<Scheme>& schemes_;
    VehicleClass vehicle_;
    Permits permits_;
    std::map<std::uint32_t, Account> accounts_;  // by scheme
};
