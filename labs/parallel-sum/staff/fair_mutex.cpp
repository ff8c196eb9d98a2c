// Totals the share in a local Summary, and takes a mutex once to merge it into the shared one.
#include <algorithm>
#include <mutex>

#include "task.hpp"

namespace {

class SalesReport : public Report {
public:
    std::optional<Summary> add_share(std::size_t /*thread*/,
                                     std::span<const Order> share) override {
        Summary local{};
        for (const Order& order : share) {
            local.items += order.quantity;
            local.revenue += order.value();
            if (order.value() >= large_value) {
                ++local.large;
            }
            if (order.value() > local.highest) {
                local.highest = order.value();
            }
        }

        const std::lock_guard lock(mutex_);
        total_.items += local.items;
        total_.revenue += local.revenue;
        total_.large += local.large;
        total_.highest = std::max(total_.highest, local.highest);
        if (++finished_ < thread_count) {
            return std::nullopt;
        }
        return total_;
    }

private:
    std::mutex mutex_;
    Summary total_{};
    std::size_t finished_ = 0;
};

}  // namespace

std::unique_ptr<Report> make_report() { return std::make_unique<SalesReport>(); }
