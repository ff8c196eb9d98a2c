// Bands of prices with no running totals. A change is local, but a cost reads every cheaper order.
#include <algorithm>
#include <array>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::uint32_t price_count = 1 << 20;
constexpr std::uint32_t band_width = 1 << 11;

std::uint64_t cost_of(const Order& order) { return std::uint64_t{order.price} * order.quantity; }

class Book : public OrderBook {
public:
    void add(Order order) override { bands_[order.price / band_width].push_back(order); }

    std::uint32_t cancel(std::uint32_t id, std::uint32_t price) override {
        std::vector<Order>& band = bands_[price / band_width];
        const auto found = std::ranges::find(band, id, &Order::id);
        if (found == band.end()) {
            return 0;
        }
        const Order order = *found;
        *found = band.back();
        band.pop_back();
        return order.quantity;
    }

    std::uint64_t cost_up_to(std::uint32_t limit) const override {
        const std::size_t last = std::min(limit, price_count - 1) / band_width;
        std::uint64_t cost = 0;
        for (const std::vector<Order>& band : std::span(bands_).first(last)) {
            for (const Order& order : band) {
                cost += cost_of(order);
            }
        }
        for (const Order& order : bands_[last]) {
            cost += order.price <= limit ? cost_of(order) : 0;
        }
        return cost;
    }

private:
    std::array<std::vector<Order>, price_count / band_width> bands_;
};

}  // namespace

std::unique_ptr<OrderBook> open_book(std::span<const Order> overnight) {
    auto book = std::make_unique<Book>();
    for (const Order& order : overnight) {
        book->add(order);
    }
    return book;
}
