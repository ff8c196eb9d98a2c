// The loop uses local variables, but a mutex is held around it, so the threads take turns.
#include <algorithm>
#include <mutex>

#include "task.hpp"

namespace {

Summary summarise(std::span<const Order> orders) {
    Summary summary{};
    std::uint32_t highest = 0;
    for (const Order& order : orders) {
        summary.items += order.quantity;
        summary.revenue += order.value();
        summary.large += order.value() >= large_value;
        highest = std::max(highest, order.value());
    }
    summary.highest = highest;
    return summary;
}

class SalesReport : public Report {
public:
    std::optional<Summary> add_share(std::size_t /*thread*/,
                                     std::span<const Order> share) override {
        const std::lock_guard lock(mutex_);
        const Summary part = summarise(share);
        total_.items += part.items;
        total_.revenue += part.revenue;
        total_.large += part.large;
        total_.highest = std::max(total_.highest, part.highest);
        if (--unfinished_ > 0) {
            return std::nullopt;
        }
        return total_;
    }

private:
    std::mutex mutex_;
    Summary total_{};
    std::size_t unfinished_ = thread_count;
};

}  // namespace

std::unique_ptr<Report> make_report() { return std::make_unique<SalesReport>(); }
