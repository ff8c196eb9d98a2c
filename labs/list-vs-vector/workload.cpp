#include "perflab/workload.hpp"

#include "buffers.hpp"

namespace {

constexpr std::size_t timed_orders = 16'000;
constexpr std::size_t timed_requests = 300;
constexpr std::uint32_t highest_price = (1 << 20) - 1;

class BookWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_orders,
                .items = timed_requests,
                .edge_sizes = {64, 127, 256, 513, 1000, 2500}};
    }

    void setup(perflab::Case& test) override {
        // Small cases use few prices, so that orders tie. Some lie at the top of the range.
        price_count_ = test.timed ? highest_price + 1 : test.random.between(1, test.size + 4);
        lowest_price_ = test.random.one_in(3) ? highest_price + 1 - price_count_ : 0;
        while (live_.size() < test.size) {
            live_.push_back(new_order(test.random));
        }
        given.overnight.assign(live_);
    }

    void generate(perflab::Case& test) override {
        const std::size_t count = test.timed ? timed_requests : test.size + 2;
        // Untimed batches may lean one way, to empty a book or to double it.
        const std::uint32_t add_share = test.timed ? 40 : 40 * test.random.below(3);
        expected_.clear();
        given.replies.resize(count);
        for (Request& request : given.requests.resize(count)) {
            const std::uint32_t percentile = test.random.below(100);
            request = percentile < add_share ? add(test)
                      : percentile < 80      ? cancel(test)
                                             : cost_up_to(test);
        }
    }

    void check() const override { perflab::expect_equal(answer.replies, expected_); }

private:
    std::uint32_t any_price(perflab::Random& random) const {
        return lowest_price_ + random.below(price_count_);
    }

    Order new_order(perflab::Random& random) {
        return {next_id_++, any_price(random), random.between(1, 1000)};
    }

    Request add(perflab::Case& test) {
        live_.push_back(new_order(test.random));
        expected_.push_back(0);
        return {Request::add, live_.back()};
    }

    Request cancel(perflab::Case& test) {
        if (live_.empty() || test.random.one_in(10)) {
            expected_.push_back(0);  // too late: the order has gone
            return {Request::cancel, {last_gone_, any_price(test.random), 0}};
        }
        std::swap(live_[test.random.below(live_.size())], live_.back());
        const Order order = live_.back();
        live_.pop_back();
        last_gone_ = order.id;
        expected_.push_back(order.quantity);
        return {Request::cancel, {order.id, order.price, 0}};
    }

    Request cost_up_to(perflab::Case& test) {
        const std::uint32_t limit = any_price(test.random);
        std::uint64_t cost = 0;
        for (const Order& order : test.timed ? std::span<Order>() : live_) {
            cost += order.price <= limit ? std::uint64_t{order.price} * order.quantity : 0;
        }
        expected_.push_back(cost);
        return {Request::cost_up_to, {0, limit, 0}};
    }

    std::vector<Order> live_;
    std::vector<std::uint64_t> expected_;
    std::uint32_t next_id_ = 1;
    std::uint32_t last_gone_ = 0;
    std::uint32_t lowest_price_ = 0;
    std::uint32_t price_count_ = 1;
};

}  // namespace

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<BookWorkload>();
}
