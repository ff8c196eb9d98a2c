#pragma once

#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

// In a Day, this leaves a step out. The step's answer is then all zeros.
constexpr std::uint32_t skipped = UINT32_MAX;

// Each day stores one account, pays interest, and fetches one account.
struct Day {
    std::uint32_t stored;
    std::uint32_t base_rate;
    std::uint32_t fetched;
};

inline std::string to_text(const Day& day) {
    std::string text;
    const auto show = [&](const char* step, std::uint32_t argument) {
        if (argument != skipped) {
            text.append(text.empty() ? "" : ",").append(step).append("(");
            text.append(std::to_string(argument)).append(")");
        }
    };
    show("store", day.stored);
    show("pay_interest", day.base_rate);
    show("fetch", day.fetched);
    return text.empty() ? "nothing" : text;
}

// The fields that interest does not depend on are shown as one checksum.
inline std::string to_text(const Account& account) {
    std::uint32_t rest = account.sort_code + 3 * account.opened_on + 5 * account.product;
    for (const auto text :
         {std::span<const char>(account.holder), std::span<const char>(account.address),
          std::span<const char>(account.telephone)}) {
        for (const char letter : text) {
            rest = 31 * rest + static_cast<std::uint8_t>(letter);
        }
    }
    return "{balance=" + std::to_string(account.balance) +
           ",bonus_rate=" + std::to_string(account.bonus_rate) +
           ",ceiling=" + std::to_string(account.ceiling) + ",rest#" + std::to_string(rest) + "}";
}

struct Buffers : perflab::BufferSet {
    Setup<Account> accounts{this, "accounts"};
    // The others have one element for each day.
    Input<Day> days{this, "days"};
    Input<Account> stored{this, "stored"};
    Output<std::uint32_t> totals{this, "totals"};
    Output<Account> fetched{this, "fetched"};
};
