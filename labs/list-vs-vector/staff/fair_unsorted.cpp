// A vector in no order. Adding is free, but a cancellation searches it and a cost reads all of it.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

class Book : public OrderBook {
public:
    explicit Book(std::span<const Order> overnight) : orders_(overnight.begin(), overnight.end()) {}

    void add(Order order) override { orders_.push_back(order); }

    std::uint32_t cancel(std::uint32_t id, std::uint32_t /*price*/) override {
        const auto found = std::ranges::find(orders_, id, &Order::id);
        if (found == orders_.end()) {
            return 0;
        }
        const std::uint32_t quantity = found->quantity;
        *found = orders_.back();
        orders_.pop_back();
        return quantity;
    }

    std::uint64_t cost_up_to(std::uint32_t limit) const override {
        std::uint64_t cost = 0;
        for (const Order& order : orders_) {
            if (order.price <= limit) {
                cost += std::uint64_t{order.price} * order.quantity;
            }
        }
        return cost;
    }

private:
    std::vector<Order> orders_;
};

}  // namespace

std::unique_ptr<OrderBook> open_book(std::span<const Order> overnight) {
    return std::make_unique<Book>(overnight);
}
