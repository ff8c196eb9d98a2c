#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "buffers.hpp"
#include "data.hpp"
#include "perflab/extras/draws.hpp"

namespace {

using perflab::draw_length;
using perflab::draw_value;

struct Sizes {
    std::size_t products, orders, prices, days, lines, scans, serial_limit;
    Location extent;  // the number of aisles, shelves and slots
};

Sizes timed_sizes() {
    const Day& day = timed_day;
    const auto narrow = [](unsigned count) { return static_cast<std::uint16_t>(count); };
    return {.products = 16'384,
            .orders = 20'000,
            .prices = day.prices,
            .days = 512,
            .lines = 2048,
            .scans = 32'768,
            .serial_limit = day.serial_limit,
            .extent = {narrow(day.aisles), narrow(day.shelves), narrow(day.slots)}};
}

Sizes draw_sizes(perflab::Case& test) {
    perflab::Random& random = test.random;
    const std::size_t most = test.dimension("records", 0, 300'000 / (test.size + 3));
    const std::size_t lines = draw_length(random, 1, std::min<std::size_t>(most + 1, 3000));
    const auto side = [&] { return static_cast<std::uint16_t>(draw_length(random, 1, 12)); };
    const auto any = [&] { return random.one_in(2) ? most : draw_length(random, 0, most); };
    return {.products = any() / 4,
            .orders = any(),
            .prices = draw_length(random, 1, 300),
            .days = std::min<std::size_t>(any() / lines + random.below(4), 65'536),
            .lines = lines,
            .scans = any(),
            .serial_limit = draw_length(random, 1, random.one_in(16) ? 1 << 26 : 100'000),
            .extent = {side(), side(), side()}};
}

class WarehouseWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.workloads = {{"day", 1}},
                .small_sizes = 16,
                .largest_size = 400,
                .drawn_cases = 40,
                .large_shapes = {{70'000, 20}, {70'000, 30}},
                .long_lives = {4},
                .size_name = "requests"};
    }

    void setup(perflab::Case& test) override {
        perflab::Random& random = test.random;
        sizes_ = test.timed ? timed_sizes() : draw_sizes(test);
        // Checks also use places with large numbers, which a narrow key would confuse.
        spacing_ = test.timed || random.one_in(2) ? 1 : 1 << random.between(1, 12);
        const std::uint32_t most_stock = test.timed || random.one_in(2) ? 900 : (1 << 30) - 1;
        for (Product& product : given.products.resize(sizes_.products)) {
            product = {random.between(0, most_stock), random.between(0, most_stock), {}, {}};
        }
        draw_orders(random, test.timed);
        draw_bins(random, test.timed);
        const std::span prices = given.prices.resize(sizes_.prices);
        const std::span sales = given.sales.resize(sizes_.days, sizes_.lines);
        if (test.timed || random.one_in(2)) {
            perflab::fill_bits(random, prices);
            perflab::fill_bits(random, sales);
        } else {
            perflab::fill_values(random, prices);
            perflab::fill_values(random, sales);
        }
        given.limits.assign(std::array{static_cast<std::uint32_t>(sizes_.lines),
                                       static_cast<std::uint32_t>(sizes_.serial_limit)});
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        const auto [aisles, shelves, slots] = sizes_.extent;
        const bool are_alike = !test.timed && random.one_in(6);
        const std::span<Scan> scans = given.scans.resize(sizes_.scans);
        for (std::size_t i = 0; i < scans.size(); ++i) {
            scans[i] = {random.below(sizes_.serial_limit),
                        place(random.below(aisles), random.below(shelves), random.below(slots)),
                        static_cast<std::uint16_t>(random.below(test.timed ? 2000 : 65'536))};
            if (are_alike || random.one_in(50)) {
                scans[i] = scans[random.below(i + 1) / 2];
            }
        }
        requests_.clear();
        test.timed ? draw_day(random) : draw_any_requests(test);
        given.requests.assign(requests_);
        given.answers.resize(requests_.size());
    }

private:
    Location place(unsigned aisle, unsigned shelf, unsigned slot) const {
        const auto spaced = [&](unsigned at) { return static_cast<std::uint16_t>(at * spacing_); };
        return {spaced(aisle), spaced(shelf), spaced(slot)};
    }

    void draw_orders(perflab::Random& random, bool timed) {
        const std::span<Order> orders = given.orders.resize(sizes_.orders);
        const std::uint64_t dues = timed || random.one_in(2) ? std::uint64_t{1} << 32 : 4;
        // An odd multiplier gives each order a number of its own.
        const std::uint32_t step = random.below(std::uint64_t{1} << 32) | 1;
        for (std::uint32_t number = 0; Order& order : orders) {
            order = {number += step, random.below(dues),
                     static_cast<std::uint16_t>(random.below(8)),
                     static_cast<std::uint16_t>(random.below(timed ? 500 : 65'536))};
        }
    }

    void draw_bins(perflab::Random& random, bool timed) {
        std::vector<Bin> bins;
        const auto [aisles, shelves, slots] = sizes_.extent;
        for (unsigned at = 0; at < unsigned{aisles} * shelves * slots; ++at) {
            if (timed || !random.one_in(4)) {
                bins.push_back({place(at / slots / shelves, at / slots % shelves, at % slots),
                                draw_value<std::uint16_t>(random)});
            }
        }
        given.bins.assign(bins);
    }

    std::size_t available(Report report) const {
        switch (report) {
            case Report::turnover:
            case Report::best_line:
                return sizes_.days;
            case Report::backlog:
                return sizes_.orders;
            case Report::reorder:
                return sizes_.products;
            default:
                return sizes_.scans;
        }
    }

    void add(perflab::Random& random, Report report, std::size_t wanted, std::size_t setting) {
        const std::size_t count = std::min(wanted, available(report));
        const std::size_t last_first = report == Report::backlog ? 0 : available(report) - count;
        requests_.push_back({report, random.between(0, last_first),
                             static_cast<std::uint32_t>(count),
                             static_cast<std::uint32_t>(setting)});
    }

    void draw_day(perflab::Random& random) {
        const Day& day = timed_day;
        const std::array loads{day.turnover, day.best_line,   day.backlog, day.reorder,
                               day.picked,   day.busy_aisles, day.packing, day.quote,
                               day.on_hand,  day.repeats};
        for (std::size_t kind = 0; kind < loads.size(); ++kind) {
            const auto report = static_cast<Report>(kind);
            for (unsigned request = 0; request < loads[kind].requests; ++request) {
                const unsigned setting = report == Report::best_line ? day.lines_compared
                                         : report == Report::backlog ? random.below(8)
                                                                     : random.below(400);
                add(random, report, loads[kind].count + random.below(loads[kind].count / 16 + 1),
                    setting);
            }
        }
        perflab::shuffle(random, requests_);
    }

    void draw_any_requests(perflab::Case& test) {
        perflab::Random& random = test.random;
        for (std::size_t request = 0; request < test.size; ++request) {
            const auto report = static_cast<Report>(random.below(report_count));
            const std::size_t most = available(report);
            const std::size_t setting = report == Report::best_line
                                            ? random.between(1, sizes_.lines)
                                            : draw_length(random, 0, random.one_in(2) ? 8 : 65'535);
            add(random, report, random.one_in(2) ? most : draw_length(random, 0, most), setting);
        }
    }

    Sizes sizes_{};
    unsigned spacing_ = 1;
    std::vector<Request> requests_;
};

}  // namespace

PERFLAB_WORKLOAD(WarehouseWorkload)
