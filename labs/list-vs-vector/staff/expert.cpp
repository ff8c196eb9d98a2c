// Short vectors, one for each band of prices, each with its total cost. A change moves a few
// orders, and a query adds up totals and then looks inside one band.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::uint32_t price_count = 1 << 20;
constexpr std::uint32_t band_width = 1 << 11;

std::uint64_t cost_of(const Order& order) { return std::uint64_t{order.price} * order.quantity; }

class Book : public OrderBook {
public:
    void add(Order order) override {
        bands_[order.price / band_width].push_back(order);
        totals_[order.price / band_width] += cost_of(order);
    }

    std::uint32_t cancel(std::uint32_t id, std::uint32_t price) override {
        std::vector<Order>& band = bands_[price / band_width];
        const auto found = std::ranges::find(band, id, &Order::id);
        if (found == band.end()) {
            return 0;
        }
        const Order order = *found;
        totals_[price / band_width] -= cost_of(order);
        *found = band.back();
        band.pop_back();
        return order.quantity;
    }

    std::uint64_t cost_up_to(std::uint32_t limit) const override {
        const std::size_t last = std::min(limit, price_count - 1) / band_width;
        std::uint64_t cost = std::reduce(totals_.begin(), totals_.begin() + last);
        for (const Order& order : bands_[last]) {
            cost += order.price <= limit ? cost_of(order) : 0;
        }
        return cost;
    }

private:
    std::array<std::vector<Order>, price_count / band_width> bands_;
    std::array<std::uint64_t, price_count / band_width> totals_{};
};

}  // namespace

std::unique_ptr<OrderBook> open_book(std::span<const Order> overnight) {
    auto book = std::make_unique<Book>();
    for (const Order& order : overnight) {
        book->add(order);
    }
    return book;
}
