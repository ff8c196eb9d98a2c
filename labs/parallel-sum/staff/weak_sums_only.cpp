// The two sums are local, but the count of large orders and the maximum are still shared.
#include <atomic>

#include "task.hpp"

namespace {

void raise_to(std::atomic<std::uint64_t>& highest, std::uint64_t value) {
    std::uint64_t seen = highest.load();
    while (value > seen && !highest.compare_exchange_weak(seen, value)) {
    }
}

class SalesReport : public Report {
public:
    std::optional<Summary> add_share(std::size_t /*thread*/,
                                     std::span<const Order> share) override {
        std::uint64_t items = 0;
        std::uint64_t revenue = 0;
        for (const Order& order : share) {
            items += order.quantity;
            revenue += order.value();
            if (order.value() >= large_value) {
                large_.fetch_add(1);
            }
            raise_to(highest_, order.value());
        }
        items_.fetch_add(items);
        revenue_.fetch_add(revenue);
        if (unfinished_.fetch_sub(1) > 1) {
            return std::nullopt;
        }
        return Summary{items_.load(), revenue_.load(), large_.load(), highest_.load()};
    }

private:
    std::atomic<std::uint64_t> items_{0};
    std::atomic<std::uint64_t> revenue_{0};
    std::atomic<std::uint64_t> large_{0};
    std::atomic<std::uint64_t> highest_{0};
    std::atomic<std::size_t> unfinished_{thread_count};
};

}  // namespace

std::unique_ptr<Report> make_report() { return std::make_unique<SalesReport>(); }
