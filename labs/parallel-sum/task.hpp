#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

inline constexpr std::size_t thread_count = 2;

struct Order {
    std::uint16_t quantity;
    std::uint16_t price;  // of one item, in pence

    std::uint32_t value() const { return std::uint32_t{quantity} * price; }
};

// An order is large if its value is at least this.
inline constexpr std::uint32_t large_value = 50'000;

struct Summary {
    std::uint64_t items;    // the sum of the quantities
    std::uint64_t revenue;  // the sum of the values
    std::uint64_t large;    // the number of large orders
    std::uint64_t highest;  // the highest value, or 0 if there is no order
};

// The report on one batch of fewer than 2^32 orders. Several reports may be in progress at once.
class Report {
public:
    virtual ~Report() = default;

    // Threads 0 and 1 each call this once, with their share of the batch. A share may be of any
    // length, even empty, and lasts only for the call.
    //
    // Exactly one of the two calls returns the summary of the whole batch: the one that finishes
    // its share last. The other returns std::nullopt. If the calls overlap, either may count as
    // the last. They may also come one after the other, in either order, so a call must not wait
    // for the other to begin.
    virtual std::optional<Summary> add_share(std::size_t thread, std::span<const Order> share) = 0;
};

// Called before either thread uses the report, which is destroyed after both calls have returned.
std::unique_ptr<Report> make_report();
