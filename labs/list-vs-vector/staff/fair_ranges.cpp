// One vector sorted by price alone. A cancellation looks for the id among the orders at its price.
#include <algorithm>
#include <numeric>
#include <vector>

#include "task.hpp"

namespace {

class Book : public OrderBook {
public:
    explicit Book(std::span<const Order> overnight) : orders_(overnight.begin(), overnight.end()) {
        std::ranges::sort(orders_, {}, &Order::price);
    }

    void add(Order order) override {
        orders_.insert(std::ranges::upper_bound(orders_, order.price, {}, &Order::price), order);
    }

    std::uint32_t cancel(std::uint32_t id, std::uint32_t price) override {
        const auto level = std::ranges::equal_range(orders_, price, {}, &Order::price);
        const auto found = std::ranges::find(level, id, &Order::id);
        if (found == level.end()) {
            return 0;
        }
        const std::uint32_t quantity = found->quantity;
        orders_.erase(found);
        return quantity;
    }

    std::uint64_t cost_up_to(std::uint32_t limit) const override {
        const auto end = std::ranges::upper_bound(orders_, limit, {}, &Order::price);
        return std::accumulate(orders_.begin(), end, std::uint64_t{0},
                               [](std::uint64_t cost, const Order& order) {
                                   return cost + std::uint64_t{order.price} * order.quantity;
                               });
    }

private:
    std::vector<Order> orders_;
};

}  // namespace

std::unique_ptr<OrderBook> open_book(std::span<const Order> overnight) {
    return std::make_unique<Book>(overnight);
}
