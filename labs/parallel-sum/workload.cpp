#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/two_cores.hpp"

namespace {

constexpr std::size_t timed_orders = 500'000;
// A share then takes less time than waking a thread, so two threads that take turns under a mutex
// lose far more than the second core.
constexpr std::size_t timed_batch = 4'000;
// Enough to overflow a 32-bit count of items, or a 16-bit count of orders, in each of 16 lanes.
constexpr std::size_t most_orders = 1'100'000;
// A case has as many reports as these two allow.
constexpr std::size_t most_reports = 70'000;
constexpr std::size_t orders_for_all_reports = 300'000;
constexpr std::uint16_t most = 65'535;

Order order_of(std::uint32_t quantity, std::uint32_t price) {
    return {static_cast<std::uint16_t>(quantity), static_cast<std::uint16_t>(price)};
}

// About one in 25 is large.
Order everyday_order(perflab::Random& random) {
    return order_of(random.between(1, 10), random.between(50, 6'500));
}

// Quantities and prices whose product is large_value, or next to it.
constexpr std::array<Order, 6> borderline{
    {{1, 49'999}, {1, 50'000}, {1, 50'001}, {50'000, 1}, {250, 200}, {3, 16'667}}};

Order awkward_order(perflab::Random& random) {
    switch (random.below(4)) {
        case 0:
            return perflab::pick(random, borderline);
        case 1:
            return {perflab::draw_value<std::uint16_t>(random),
                    perflab::draw_value<std::uint16_t>(random)};
        default:
            return {static_cast<std::uint16_t>(random.below(10)),
                    static_cast<std::uint16_t>(random.below(100))};
    }
}

// In runs of equal orders, which are longer in a long share to keep it cheap to draw.
void draw_share(perflab::Random& random, std::span<Order> share) {
    const std::size_t longest_run = random.one_in(4) ? share.size() : share.size() / 2000 + 1;
    for (std::span<Order> rest = share; !rest.empty();) {
        const std::size_t run = std::min<std::size_t>(random.between(1, longest_run), rest.size());
        std::ranges::fill(rest.first(run), awkward_order(random));
        rest = rest.subspan(run);
    }
    // A long share's highest value would otherwise be the same every time, and occur all over it.
    if (share.size() > 8 && random.one_in(2)) {
        for (Order& order : share) {
            order.price /= 2;
        }
        const std::size_t place = random.one_in(4) ? share.size() - 1 : random.below(share.size());
        share[place] = order_of(most, random.between(most / 2 + 1, most));
    }
}

Batch draw_batch(perflab::Random& random, std::size_t orders, Turns turns) {
    // The longest batches go almost wholly to one thread, to make its sums as large as can be.
    const std::size_t most_for_one = orders > timed_orders ? 100 : orders;
    const auto one = static_cast<std::uint32_t>(
        random.one_in(2) ? random.between(0, most_for_one)
                         : perflab::draw_length(random, 0, most_for_one));
    const auto other = static_cast<std::uint32_t>(orders - one);
    return {random.one_in(2) ? std::array{one, other} : std::array{other, one}, turns};
}

Summary summary_of(std::span<const Order> first, std::span<const Order> second) {
    Summary summary{};
    for (const std::span<const Order> share : {first, second}) {
        for (const Order order : share) {
            summary.items += order.quantity;
            summary.revenue += order.value();
            summary.large += order.value() >= large_value;
            summary.highest = std::max<std::uint64_t>(summary.highest, order.value());
        }
    }
    return summary;
}

struct ReportWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_orders,
                .small_sizes = 20,
                .largest_size = most_orders,
                .drawn_cases = 48,
                .long_lives = {4},
                .long_calls = 100,
                .size_name = "orders"};
    }

    void generate(perflab::Case& test) override {
        test.timed ? draw_timed_batches(test) : draw_batches(test);
        given.returned.resize(given.batches.size());
        given.summaries.resize(given.batches.size());
    }

    // The shares differ a little, so that the two threads seldom merge at the same moment.
    void draw_timed_batches(perflab::Case& test) {
        std::vector<Batch> batches;
        std::size_t for_first = 0;
        for (std::size_t done = 0; done < test.size; done += timed_batch) {
            const auto orders = static_cast<std::uint32_t>(std::min(timed_batch, test.size - done));
            const std::uint32_t one = test.random.between(orders * 2 / 5, orders * 3 / 5);
            batches.push_back({{one, orders - one}, Turns::in_step});
            for_first += one;
        }
        given.batches.assign(batches);
        for (const auto orders :
             {given.first.resize(for_first), given.second.resize(test.size - for_first)}) {
            std::ranges::generate(orders, [&] { return everyday_order(test.random); });
        }
    }

    // Most calls overlap, since each such report is one more interleaving to try.
    void draw_batches(perflab::Case& test) {
        constexpr std::array arrangements{Turns::together, Turns::together, Turns::together,
                                          Turns::thread_0_first, Turns::thread_1_first};
        // The largest case has the most of everything: after its long batch come many of one order.
        const bool largest = test.size == most_orders;
        const std::size_t fitting =
            std::min(orders_for_all_reports / (test.size + 1), most_reports);
        const std::size_t reports = largest ? most_reports : test.dimension("reports", 1, fitting);
        std::array<std::size_t, thread_count> orders{};
        Turns turns = Turns::together;
        for (std::size_t index = 0; Batch& batch : given.batches.resize(reports)) {
            // Seldom in a long case, because a change may be a wait for the other thread.
            if (index == 0 || test.random.one_in(2 + reports / 20)) {
                turns = perflab::pick(test.random, arrangements);
            }
            batch = draw_batch(test.random, largest && index > 0 ? 1 : test.size, turns);
            ++index;
            orders = {orders[0] + batch.shares[0], orders[1] + batch.shares[1]};
        }
        for (std::size_t thread = 0; auto* buffer : {&given.first, &given.second}) {
            std::span<Order> rest = buffer->resize(orders[thread]);
            for (const Batch& batch : given.batches) {
                const std::span<Order> share = rest.first(batch.shares[thread]);
                rest = rest.subspan(share.size());
                if (largest) {
                    std::ranges::fill(share, Order{most, most});
                } else {
                    draw_share(test.random, share);
                }
            }
            ++thread;
        }
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input == &given.batches) {
            return index;
        }
        const std::size_t thread = &input == &given.first ? 0 : 1;
        std::size_t start = 0;
        for (const Batch& batch : std::span(given.batches).first(index)) {
            start += batch.shares[thread];
        }
        return start < input.size() ? std::optional(start) : std::nullopt;
    }

    void check() const override {
        for (std::size_t index = 0; index < answer.returned.size(); ++index) {
            if (answer.returned[index] != 1) {
                perflab::reject(answer.returned, index,
                                answer.returned[index] == 0
                                    ? "Neither call returned the summary, and exactly one must"
                                    : "Both calls returned a summary, and exactly one must");
            }
        }
        std::vector<Summary> expected;
        const Order* first = given.first.data();
        const Order* second = given.second.data();
        for (const Batch& batch : given.batches) {
            expected.push_back(summary_of({first, batch.shares[0]}, {second, batch.shares[1]}));
            first += batch.shares[0];
            second += batch.shares[1];
        }
        perflab::expect_equal(answer.summaries, expected);
    }

    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }
};

}  // namespace

PERFLAB_WORKLOAD(ReportWorkload)
