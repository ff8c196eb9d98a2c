#include "perflab/workload.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_meters = 1500;
constexpr std::size_t timed_periods_for_each_meter = 2;
constexpr std::uint32_t highest_timed_price = 99'999;

// What a drawn table may cost: a third as many readings again as a timed one has.
constexpr std::size_t most_readings = 6'000'000;
constexpr std::size_t longest_side = 80'000;

std::size_t count_periods(perflab::Case& test) {
    if (test.timed) {
        return timed_periods_for_each_meter * test.size;
    }
    return test.dimension("periods", 0, std::min(most_readings / (test.size + 1), longest_side));
}

// Mostly random bits, because equal neighbours would hide a wrong index.
void fill_up_to(perflab::Random& random, std::span<std::uint32_t> values, std::uint32_t highest) {
    if (random.one_in(3)) {
        perflab::fill_values<std::uint32_t>(random, values, 0, highest);
        return;
    }
    perflab::fill_bits(random, values);
    const std::uint32_t mask = (std::uint64_t{1} << std::bit_width(highest)) - 1;
    for (std::uint32_t& value : values) {
        value = std::min(value & mask, highest);
    }
}

struct MeterWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_meters,
                .items = timed_periods_for_each_meter * timed_meters * timed_meters,
                .edge_sizes = {63, 64, 65, 127, 1025},
                .largest_size = longest_side,
                // Larger than the timed table both ways, with round sides and without.
                .large_shapes = {{4160, 2112}, {3301, 1801}},
                .long_lives = {12},
                .size_name = "meters"};
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        const std::size_t periods = count_periods(test);
        const std::size_t meters = test.size;
        const std::span<std::uint32_t> readings = given.readings.resize(periods, meters);
        const std::span<std::uint32_t> prices = given.prices.resize(periods);
        given.bills.resize(meters);
        if (test.timed) {
            perflab::fill_bits(random, readings);
            for (std::uint32_t& price : prices) {
                price = random.between(0, highest_timed_price);
            }
            return;
        }
        // Every bill must fit in 64 bits, so the higher the prices, the lower the readings.
        const unsigned spare_bits = random.one_in(2) ? 0 : random.below(24);
        fill_up_to(random, prices, UINT32_MAX >> spare_bits);
        const std::uint64_t sum = std::accumulate(prices.begin(), prices.end(), std::uint64_t{0});
        fill_up_to(random, readings, UINT64_MAX / std::max(sum, std::uint64_t{1} << 32));
    }

    // The meter's first reading.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        return &input == &given.readings && index < input.size() ? std::optional(index)
                                                                 : std::nullopt;
    }

    void check() const override {
        const std::size_t meters = given.bills.size();
        std::vector<std::uint64_t> expected;
        for (std::size_t meter = 0; meter < meters; ++meter) {
            std::uint64_t bill = 0;
            std::size_t place = meter;
            for (const std::uint64_t price : given.prices) {
                bill += price * given.readings[place];
                place += meters;
            }
            expected.push_back(bill);
        }
        perflab::expect_equal(answer.bills, expected);
    }
};

}  // namespace

PERFLAB_WORKLOAD(MeterWorkload)
