#include "perflab/workload.hpp"

#include <array>
#include <bit>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_orders = 16'000;
constexpr std::size_t timed_requests = 300;
constexpr std::uint32_t highest_price = (1 << 20) - 1;
constexpr std::uint32_t highest_quantity = 1000;

// A call's requests. The shares are percentages, and the rest ask for a cost.
struct Batch {
    std::size_t requests;
    std::uint32_t adds;
    std::uint32_t cancels;
};

Batch choose_batch(perflab::Case& test) {
    if (test.timed) {
        return {timed_requests, 40, 40};
    }
    // A long life adds and cancels over 2^16 orders, and swings between none and a few thousand.
    if (test.call >= 2) {
        return test.growing() ? Batch{600, 51, 48} : Batch{600, 41, 58};
    }
    // Each request may walk the whole book, so a larger book gets fewer.
    const std::size_t requests = test.dimension("requests", 8, 10'000'000 / (test.size + 2500));
    // A batch may lean one way, to empty a book or to multiply it.
    const std::uint32_t adds = 40 * test.random.below(3);
    return {requests, adds, 80 - adds};
}

// Ids that all differ. They may rise, fall, jump about, or agree in their low bits.
class Ids {
public:
    Ids() = default;
    explicit Ids(perflab::Random& random)
        : first_(perflab::draw_value<std::uint32_t>(random)),
          step_(perflab::draw_value<std::uint32_t>(random) | 1),
          rotation_(perflab::pick(random, std::array{0, 0, 16, 24})) {}

    std::uint32_t next() { return first_ + std::rotl(step_ * count_++, rotation_); }

private:
    std::uint32_t first_ = 1;
    std::uint32_t step_ = 1;
    int rotation_ = 0;
    std::uint32_t count_ = 0;
};

class BookWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_orders,
                .items = timed_requests,
                .edge_sizes = {64, 127, 513, 2500},  // the README names the last
                .largest_size = 70'000,
                .long_lives = {12},
                .size_name = "overnight orders"};
    }

    void setup(perflab::Case& test) override {
        if (!test.timed) {
            ids_ = Ids(test.random);
        }
        choose_prices(test);
        while (live_.size() < test.size) {
            live_.push_back(new_order(test));
        }
        given.overnight.assign(live_);
    }

    void generate(perflab::Case& test) override {
        if (!test.timed && test.random.one_in(4)) {
            choose_prices(test);  // the market moves
        }
        const Batch batch = choose_batch(test);
        expected_.clear();
        given.replies.resize(batch.requests);
        for (Request& request : given.requests.resize(batch.requests)) {
            const std::uint32_t percentile = test.random.below(100);
            request = percentile < batch.adds                   ? add(test)
                      : percentile < batch.adds + batch.cancels ? cancel(test)
                                                                : cost_up_to(test);
        }
    }

    void check() const override { perflab::expect_equal(answer.replies, expected_); }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input == &given.requests) {
            return index;
        }
        const Request& request = given.requests[index];
        const Order* order = std::ranges::find(given.overnight, request.order.id, &Order::id);
        if (request.kind != Request::cancel || order == given.overnight.end()) {
            return std::nullopt;
        }
        return order - given.overnight.begin();
    }

private:
    // With few prices, orders tie. The prices may lie at either end of the range, or in between.
    void choose_prices(perflab::Case& test) {
        perflab::Random& random = test.random;
        const bool all = test.timed || random.one_in(4);
        price_count_ = all ? highest_price + 1 : perflab::draw_length(random, 1, 4 * test.size + 4);
        const std::uint32_t room = highest_price + 1 - price_count_;
        lowest_price_ = random.one_in(3) ? room : all ? 0 : perflab::draw_value(random, 0U, room);
    }

    std::uint32_t any_price(perflab::Random& random) const {
        return lowest_price_ + random.below(price_count_);
    }

    Order new_order(perflab::Case& test) {
        Order order{ids_.next(), any_price(test.random), test.random.between(1, highest_quantity)};
        if (!test.timed && test.random.one_in(4)) {
            order.quantity = perflab::draw_value(test.random, 1U, highest_quantity);
        }
        return order;
    }

    Request add(perflab::Case& test) {
        live_.push_back(new_order(test));
        expected_.push_back(0);
        return {Request::add, live_.back()};
    }

    Request cancel(perflab::Case& test) {
        if (live_.empty() || test.random.one_in(10)) {
            expected_.push_back(0);
            if (test.timed) {
                return {Request::cancel, {last_gone_.id, any_price(test.random), 0}};
            }
            // Either the order has gone, or it never was.
            const Order order =
                last_gone_.quantity > 0 && test.random.one_in(2) ? last_gone_ : new_order(test);
            return {Request::cancel, {order.id, order.price, 0}};
        }
        std::swap(live_[test.random.below(live_.size())], live_.back());
        last_gone_ = live_.back();
        live_.pop_back();
        expected_.push_back(last_gone_.quantity);
        return {Request::cancel, {last_gone_.id, last_gone_.price, 0}};
    }

    std::uint32_t any_limit(perflab::Case& test) const {
        perflab::Random& random = test.random;
        if (test.timed || random.one_in(3)) {
            return any_price(random);
        }
        if (live_.empty() || random.one_in(2)) {
            return perflab::draw_value<std::uint32_t>(random);
        }
        const std::uint32_t price = perflab::pick(random, live_).price;
        return price - random.below(2);
    }

    Request cost_up_to(perflab::Case& test) {
        const std::uint32_t limit = any_limit(test);
        std::uint64_t cost = 0;
        for (const Order& order : test.timed ? std::span<Order>() : live_) {
            cost += order.price <= limit ? std::uint64_t{order.price} * order.quantity : 0;
        }
        expected_.push_back(cost);
        return {Request::cost_up_to, {0, limit, 0}};
    }

    std::vector<Order> live_;
    std::vector<std::uint64_t> expected_;
    Ids ids_;
    Order last_gone_{};
    std::uint32_t lowest_price_ = 0;
    std::uint32_t price_count_ = 1;
};

}  // namespace

PERFLAB_WORKLOAD(BookWorkload)
