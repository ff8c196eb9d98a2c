// The visible tests: one for each rule of the specification. The grader's checks go much further.
#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "perflab/extras/visible_tests.hpp"
#include "task.hpp"

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// The last line's report, in words. The series is called x.
std::string outcome(std::string rules, const std::vector<double>& x = {0}) {
    rules += '\n';
    const Series series{"x", x};
    std::vector<Report> reports(std::ranges::count(rules, '\n'));
    evaluate_rules(rules, {&series, 1}, x.size(), reports);
    const Report& report = reports.back();
    std::ostringstream words;
    words.precision(17);
    if (report.kind == Kind::record) {
        words << report.lowest << " to " << report.highest;
    } else if (report.kind == Kind::alert) {
        words << "firing " << report.firing << ", incidents " << report.incidents << ", first "
              << report.first;
    } else {
        words << (report.kind == Kind::blank ? "blank" : "invalid");
    }
    return words.str();
}

// Its one value, where the series has the one sample x.
std::string value(const std::string& formula, double x = 0) {
    const std::string range = outcome("record r = " + formula, {x});
    return range == "inf to -inf" ? "NaN" : range.substr(0, range.find(" to "));
}

std::string holds(const std::string& condition, double x = 0) {
    return value("if(" + condition + ", 1, 0)", x);
}

}  // namespace

TEST(products_bind_tighter_than_sums) {
    EXPECT_EQUAL(value("1 + x * 3", 2), "7");
    EXPECT_EQUAL(value("(1 + x) * 3", 2), "9");
    EXPECT_EQUAL(value("--x - -1", 2), "3");
}

TEST(operators_group_from_the_left) {
    EXPECT_EQUAL(value("x - 3 - 2", 10), "5");
    EXPECT_EQUAL(value("x / 4 / 2", 16), "2");
}

TEST(each_operation_is_rounded_by_itself) {
    EXPECT_EQUAL(value("x + 0.2 + 0.3", 0.1), "0.60000000000000009");
    EXPECT_EQUAL(value("x / 10", 3), "0.29999999999999999");
    EXPECT_EQUAL(value("x * 10 - 1", 0.1), "0");
}

TEST(multiplying_by_zero_keeps_a_nan) { EXPECT_EQUAL(value("x * 0", not_a_number), "NaN"); }

TEST(dividing_by_zero_gives_infinity) {
    EXPECT_EQUAL(value("1 / x"), "inf");
    EXPECT_EQUAL(value("1 / -x"), "-inf");
}

TEST(the_functions) {
    EXPECT_EQUAL(value("abs(x)", -2), "2");
    EXPECT_EQUAL(value("sqrt(x)", 9), "3");
    EXPECT_EQUAL(value("floor(x)", -1.5), "-2");
    EXPECT_EQUAL(value("clamp(x, 1, 3)", 5), "3");
    EXPECT_EQUAL(value("clamp(x, 4, 3)", 0), "3");
    EXPECT_EQUAL(value("if(x > 0, 1 / 0, 2)"), "2");
}

TEST(min_and_max_give_their_first_argument_if_either_is_a_nan) {
    EXPECT_EQUAL(value("min(1, x)", not_a_number), "1");
    EXPECT_EQUAL(value("min(x, 1)", not_a_number), "NaN");
    EXPECT_EQUAL(value("max(1, x)", not_a_number), "1");
    EXPECT_EQUAL(value("max(x, 1)", not_a_number), "NaN");
}

TEST(a_nan_fails_every_comparison_but_one) {
    EXPECT_EQUAL(holds("x < 1 or x >= 1 or x == x", not_a_number), "0");
    EXPECT_EQUAL(holds("x != x", not_a_number), "1");
    EXPECT_EQUAL(holds("not x < 1", not_a_number), "1");
}

TEST(not_binds_tighter_than_and_which_binds_tighter_than_or) {
    EXPECT_EQUAL(holds("x == 0 or x == 1 and x == 2"), "1");
    EXPECT_EQUAL(holds("not x == 1 and x == 2"), "0");
}

TEST(a_lag_stops_at_the_first_sample) {
    EXPECT_EQUAL(outcome("record r = x - x[2]", {1, 2, 4, 8}), "0 to 6");
    EXPECT_EQUAL(outcome("record r = x[100000]", {1, 2, 4, 8}), "1 to 1");
}

TEST(later_rules_can_use_a_record_and_its_past) {
    EXPECT_EQUAL(outcome("record a.b = x * 2\nrecord c = a.b + a.b[1]", {1, 2, 3}), "4 to 10");
}

TEST(a_range_leaves_out_nans_and_has_no_negative_zero) {
    EXPECT_EQUAL(outcome("record r = x", {not_a_number, 3, -1}), "-1 to 3");
    EXPECT_EQUAL(outcome("record r = -x", {0}), "0 to 0");
    EXPECT_EQUAL(outcome("record r = 5", {}), "inf to -inf");
}

TEST(an_alert_fires_once_its_condition_has_held_long_enough) {
    const std::vector<double> x{1, 0, 1, 1, 1, 0, 1, 1};
    EXPECT_EQUAL(outcome("alert A = x > 0", x), "firing 6, incidents 3, first 0");
    EXPECT_EQUAL(outcome("alert A = x > 0 for 2", x), "firing 3, incidents 2, first 3");
    EXPECT_EQUAL(outcome("alert A = x > 0 for 4", x), "firing 0, incidents 0, first 0");
}

TEST(runs_and_lags_reach_across_any_batch) {
    std::vector<double> x(5000);
    std::fill(x.begin() + 100, x.end(), 1);
    EXPECT_EQUAL(outcome("alert A = x[1500] > 0 for 2000", x),
                 "firing 1401, incidents 1, first 3599");
}

TEST(comments_and_spaces_are_blank) {
    EXPECT_EQUAL(outcome(" \t\r"), "blank");
    EXPECT_EQUAL(outcome("# record r = 1"), "blank");
    EXPECT_EQUAL(outcome("record\tr=1# one\r"), "1 to 1");
}

TEST(numbers_and_conditions_do_not_mix) {
    for (const char* rule :
         {"record r = x > 1", "alert A = x", "alert A = 1 < x < 2", "alert A = not x",
          "record r = (x > 1) + 1", "record r = if(x, 1, 2)"}) {
        EXPECT_EQUAL(rule + (": " + outcome(rule)), rule + std::string(": invalid"));
    }
}

TEST(broken_syntax_is_invalid) {
    for (const char* formula : {"", "1 +", "(1", "1)", "1 2", "1.", ".5", "1e3", "+1", "min(1)",
                                "abs(1, 2)", "log(1)", "x[0]", "x[1.0]", "x[100001]", "1 for 2"}) {
        EXPECT_EQUAL(formula + (": " + value(formula)), formula + std::string(": invalid"));
    }
}

TEST(a_record_needs_a_new_name_and_an_invalid_one_defines_nothing) {
    EXPECT_EQUAL(outcome("record x = 1"), "invalid");
    EXPECT_EQUAL(outcome("record r = r"), "invalid");
    EXPECT_EQUAL(outcome("record and = 1"), "invalid");
    EXPECT_EQUAL(outcome("record r = (\nrecord r = 2"), "2 to 2");
    EXPECT_EQUAL(outcome("alert A = x > 0\nrecord r = A"), "invalid");
    EXPECT_EQUAL(outcome("record min = 3\nrecord r = min(min, 4)"), "3 to 3");
}

TEST(the_limits_on_digits_and_on_a_line) {
    EXPECT_EQUAL(value("12345678901234.5"), "12345678901234.5");
    EXPECT_EQUAL(value("123456789012345.6"), "invalid");
    EXPECT_EQUAL(outcome(std::string(max_line_length, ' ')), "blank");
    EXPECT_EQUAL(outcome(std::string(max_line_length + 1, ' ')), "invalid");
}
