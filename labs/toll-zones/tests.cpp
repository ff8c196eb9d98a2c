// The visible tests: one for each rule of the specification. The grader's checks go much further.
#include <vector>

#include "perflab/extras/visible_tests.hpp"
#include "task.hpp"

namespace {

using Ring = std::vector<Point>;

constexpr std::uint32_t no_cap = ~0U;
constexpr Point inside{5, 5};
constexpr Point outside{50, 5};
const Ring square{{0, 0}, {10, 0}, {10, 10}, {0, 10}};

// One zone, in a scheme that always charges 100%. A car enters for 100 cents, and stays for free.
TollMap map_of(std::vector<Ring> rings = {square}) {
    const Scheme scheme{{{127, 0, seconds_per_day, 100}}, no_cap, no_cap, 10};
    return {{scheme}, {{std::move(rings), 0, 0, {100, 200, 500}, 0}}};
}

Bill bill(const TollMap& map, const std::vector<Fix>& fixes,
          VehicleClass vehicle = VehicleClass::car, const std::vector<Permit>& permits = {}) {
    const Trace trace{vehicle, permits, fixes};
    Bill result{1, 1, 1, 1, 1};
    make_biller(map)->bill({&trace, 1}, {&result, 1});
    return result;
}

bool contains(std::vector<Ring> rings, Point point) {
    return bill(map_of(std::move(rings)), {{point, 0}}).matches == 1;
}

}  // namespace

TEST(an_empty_trace_or_map_costs_nothing) {
    EXPECT_EQUAL(bill(map_of(), {}).cents, 0U);
    EXPECT_EQUAL(bill({}, {{inside, 0}}).zones, 0U);
}

TEST(a_zone_contains_all_of_its_boundary) {
    for (const Point point : {Point{0, 0}, {10, 10}, {5, 0}, {5, 10}, {0, 5}, {10, 5}}) {
        EXPECT_EQUAL(contains({square}, point), true);
    }
    EXPECT_EQUAL(contains({square}, {11, 10}), false);
}

TEST(a_point_that_is_level_with_a_vertex) {
    const Ring notched{{0, 0}, {20, 0}, {20, 10}, {15, 5}, {10, 10}, {5, 5}};
    EXPECT_EQUAL(contains({notched}, {8, 5}), true);
    EXPECT_EQUAL(contains({notched}, {2, 5}), false);
    EXPECT_EQUAL(contains({notched}, {5, 10}), false);
}

TEST(a_hole_is_outside_and_its_rim_is_inside) {
    const Ring hole{{2, 2}, {8, 2}, {8, 8}, {2, 8}};
    EXPECT_EQUAL(contains({square, hole}, inside), false);
    EXPECT_EQUAL(contains({square, hole}, {2, 5}), true);
}

TEST(a_ring_may_cross_itself_or_have_no_area) {
    const Ring bow_tie{{0, 0}, {10, 10}, {10, 0}, {0, 10}};
    EXPECT_EQUAL(contains({bow_tie}, {1, 5}), true);
    EXPECT_EQUAL(contains({bow_tie}, {5, 1}), false);
    EXPECT_EQUAL(contains({{{0, 0}, {10, 10}, {0, 0}}}, inside), true);
}

TEST(geometry_is_exact_over_the_whole_range) {
    constexpr std::int32_t far = max_coordinate;
    const Ring half{{-far, -far}, {far, far - 1}, {-far, far}};
    EXPECT_EQUAL(contains({half}, {far - 1, far - 2}), false);
    EXPECT_EQUAL(contains({half}, {-far + 1, -far + 1}), true);
}

TEST(in_one_scheme_the_highest_priority_applies_and_then_the_earliest_zone) {
    TollMap map = map_of();
    map.zones.push_back({{square}, 0, 1, {7, 7, 7}, 0});
    map.zones.push_back({{square}, 0, 1, {9, 9, 9}, 0});
    EXPECT_EQUAL(bill(map, {{inside, 0}}).cents, 7U);
}

TEST(zones_of_different_schemes_apply_together) {
    TollMap map = map_of();
    map.schemes.push_back(map.schemes[0]);
    map.zones.push_back({{square}, 1, 0, {7, 7, 7}, 0});
    EXPECT_EQUAL(bill(map, {{inside, 0}}).cents, 107U);
}

TEST(a_fix_that_is_too_soon_or_too_far_is_dropped) {
    EXPECT_EQUAL(bill(map_of(), {{outside, 5}, {inside, 5}, {inside, 4}}).dropped, 2U);
    EXPECT_EQUAL(bill(map_of(), {{{0, 0}, 0}, {{4200, 5600}, 1}}).dropped, 0U);
    EXPECT_EQUAL(bill(map_of(), {{{0, 0}, 0}, {{4200, 5601}, 1}, {inside, 2}}).dropped, 1U);
    EXPECT_EQUAL(bill(map_of(), {{inside, 0}, {outside, seconds_per_week - 1}}).dropped, 0U);
}

TEST(an_entry_is_priced_by_the_class_of_vehicle) {
    EXPECT_EQUAL(bill(map_of(), {{inside, 0}}, VehicleClass::lorry).cents, 500U);
}

TEST(a_comeback_within_the_grace_period_is_free) {
    TollMap map = map_of();
    map.zones[0].cents_per_minute = 60;
    EXPECT_EQUAL(bill(map, {{inside, 0}, {outside, 9}, {inside, 600}}).cents, 100U);
    EXPECT_EQUAL(bill(map, {{inside, 0}, {outside, 9}, {inside, 601}}).cents, 200U);
}

TEST(a_stay_is_charged_by_the_second_unless_the_gap_is_too_long) {
    TollMap map = map_of();
    map.zones[0].cents_per_minute = 60;
    EXPECT_EQUAL(bill(map, {{inside, 0}, {inside, 600}}).cents, 700U);
    EXPECT_EQUAL(bill(map, {{inside, 0}, {inside, 601}}).entries, 2U);
}

TEST(the_first_band_that_covers_a_fix_sets_its_percentage) {
    TollMap map = map_of();
    map.schemes[0].bands = {{0b1, 100, 200, 250}, {0b11, 0, 300, 50}};
    EXPECT_EQUAL(bill(map, {{inside, 100}}).cents, 250U);
    EXPECT_EQUAL(bill(map, {{inside, 200}}).cents, 50U);
    EXPECT_EQUAL(bill(map, {{inside, seconds_per_day + 100}}).cents, 50U);
    EXPECT_EQUAL(bill(map, {{inside, 300}}).cents, 0U);
    EXPECT_EQUAL(bill(map, {{inside, 300}}).entries, 1U);
}

TEST(each_day_is_rounded_up_once) {
    TollMap map = map_of();
    map.zones[0].cents_per_minute = 1;
    EXPECT_EQUAL(bill(map, {{inside, 0}, {inside, 1}, {inside, 2}}).cents, 101U);
    EXPECT_EQUAL(bill(map, {{inside, 86'398}, {inside, 86'399}, {inside, 86'400}}).cents, 102U);
}

TEST(a_permit_gives_a_discount_on_its_days_which_is_rounded_down) {
    TollMap map = map_of();
    map.zones[0].entry_cents[0] = 109;
    EXPECT_EQUAL(bill(map, {{inside, 0}}, VehicleClass::car, {{0, 0b10}, {0, 0b1}}).cents, 10U);
    EXPECT_EQUAL(bill(map, {{inside, 0}}, VehicleClass::car, {{0, 0b10}}).cents, 109U);
}

TEST(each_day_is_capped_and_then_the_week) {
    TollMap map = map_of();
    const std::vector<Fix> fixes{{inside, 0}, {inside, 1000}, {inside, seconds_per_day}};
    map.schemes[0].daily_cap = 150;
    EXPECT_EQUAL(bill(map, fixes).cents, 250U);
    map.schemes[0].weekly_cap = 240;
    EXPECT_EQUAL(bill(map, fixes).cents, 240U);
}

TEST(the_discount_comes_before_the_cap) {
    TollMap map = map_of();
    map.schemes[0].daily_cap = 50;
    EXPECT_EQUAL(bill(map, {{inside, 0}}, VehicleClass::car, {{0, 0b1}}).cents, 10U);
}

TEST(no_trace_or_call_affects_the_next) {
    const TollMap map = map_of();
    const std::vector<Fix> fixes{{inside, 0}, {inside, 5}};
    const std::vector<Trace> traces(2, {VehicleClass::car, {}, fixes});
    const auto biller = make_biller(map);
    std::vector<Bill> bills(2);
    biller->bill(traces, bills);
    biller->bill(traces, bills);
    EXPECT_EQUAL(bills[0].cents, 100U);
    EXPECT_EQUAL(bills[1].cents, 100U);
    EXPECT_EQUAL(bills[1].zones, 1U);
}
