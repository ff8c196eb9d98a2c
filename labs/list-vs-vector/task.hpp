#pragma once

#include <cstdint>
#include <memory>
#include <span>

// An offer to sell. No two orders have the same id.
struct Order {
    std::uint32_t id;        // any value, in any order
    std::uint32_t price;     // below 2^20
    std::uint32_t quantity;  // from 1 to 1000
};

// The orders that wait for a buyer.
class OrderBook {
public:
    virtual ~OrderBook() = default;

    virtual void add(Order order) = 0;

    // Removes the order with this id, which was placed at this price, and returns its quantity.
    // Returns 0 if the book holds no such order.
    virtual std::uint32_t cancel(std::uint32_t id, std::uint32_t price) = 0;

    // What buying every order priced at or below `limit` would cost. The limit may be any value.
    // Changes nothing.
    virtual std::uint64_t cost_up_to(std::uint32_t limit) const = 0;
};

// Opens a book with the orders that came in overnight, in order of arrival. This is not timed.
std::unique_ptr<OrderBook> open_book(std::span<const Order> overnight);
