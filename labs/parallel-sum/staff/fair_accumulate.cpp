// Each thread folds its share with std::accumulate and leaves the result in a slot of its own.
// The last to finish combines the two slots.
#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#include "task.hpp"

namespace {

Summary combine(const Summary& a, const Summary& b) {
    return {a.items + b.items, a.revenue + b.revenue, a.large + b.large,
            std::max(a.highest, b.highest)};
}

Summary with_order(const Summary& summary, const Order& order) {
    const std::uint32_t value = order.value();
    return combine(summary, {order.quantity, value, value >= large_value, value});
}

class SalesReport : public Report {
public:
    std::optional<Summary> add_share(std::size_t thread, std::span<const Order> share) override {
        parts_[thread] = std::accumulate(share.begin(), share.end(), Summary{}, with_order);
        if (unfinished_.fetch_sub(1) > 1) {
            return std::nullopt;
        }
        return combine(parts_[0], parts_[1]);
    }

private:
    std::array<Summary, thread_count> parts_{};
    std::atomic<std::size_t> unfinished_{thread_count};
};

}  // namespace

std::unique_ptr<Report> make_report() { return std::make_unique<SalesReport>(); }
