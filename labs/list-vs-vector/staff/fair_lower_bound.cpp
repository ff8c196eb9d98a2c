// The starter with a vector for its list, and a binary search for the place. The cost loop is as it
// was.
#include <algorithm>
#include <tuple>
#include <vector>

#include "task.hpp"

namespace {

bool cheaper(const Order& a, const Order& b) {
    return std::tie(a.price, a.id) < std::tie(b.price, b.id);
}

class Book : public OrderBook {
public:
    explicit Book(std::span<const Order> overnight) : orders_(overnight.begin(), overnight.end()) {
        std::sort(orders_.begin(), orders_.end(), cheaper);
    }

    void add(Order order) override { orders_.insert(place_of(order), order); }

    std::uint32_t cancel(std::uint32_t id, std::uint32_t price) override {
        const auto found = place_of({id, price, 0});
        if (found == orders_.end() || found->id != id) {
            return 0;
        }
        const std::uint32_t quantity = found->quantity;
        orders_.erase(found);
        return quantity;
    }

    std::uint64_t cost_up_to(std::uint32_t limit) const override {
        std::uint64_t cost = 0;
        for (const Order& order : orders_) {
            if (order.price > limit) {
                break;
            }
            cost += std::uint64_t{order.price} * order.quantity;
        }
        return cost;
    }

private:
    std::vector<Order>::iterator place_of(const Order& wanted) {
        return std::lower_bound(orders_.begin(), orders_.end(), wanted, cheaper);
    }

    // Cheapest first.
    std::vector<Order> orders_;
};

}  // namespace

std::unique_ptr<OrderBook> open_book(std::span<const Order> overnight) {
    return std::make_unique<Book>(overnight);
}
