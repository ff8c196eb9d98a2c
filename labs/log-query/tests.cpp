// The visible tests: one for each rule of the specification. The grader's checks go much further.
#include <cstdio>
#include <memory>
#include <string>

#include "perflab/extras/visible_tests.hpp"
#include "query_text.hpp"
#include "task.hpp"

namespace {

std::string table(const std::string& query, const std::string& log) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
    std::fwrite(log.data(), 1, log.size(), file.get());
    std::rewind(file.get());
    return run_query(fileno(file.get()), read_query(query));
}

// The table without its first line.
std::string rows(const std::string& query, const std::string& log) {
    const std::string whole = table(query, log);
    return whole.substr(whole.find('\n') + 1);
}

bool matches(const std::string& condition, const std::string& line) {
    return !rows("where " + condition, line).empty();
}

// How a line's value of "k" is shown as a label.
std::string label(const std::string& value) {
    const std::string row = rows("by k", "{\"k\":" + value + "}");
    return row.substr(row.rfind('\t') + 1, row.size() - row.rfind('\t') - 2);
}

}  // namespace

TEST(an_empty_log_has_no_groups) { EXPECT_EQUAL(table("", ""), "0 lines, 0 matched, 0 groups\n"); }

TEST(blank_lines_do_not_count_and_the_last_needs_no_end) {
    EXPECT_EQUAL(table("", "{}\r\n \t\r\n\n{}"), "2 lines, 2 matched, 1 groups\n2\t0\t-\n");
}

TEST(spaces_may_stand_between_any_tokens) {
    EXPECT_EQUAL(matches("a.b = 1", " { \"x\" : [ 1 , 2 ] ,\t\"a\" : { \"b\" : 1 } } "), true);
}

TEST(integers_are_compared_in_six_ways) {
    for (const char* holds : {"n = -5", "n != 5", "n < -4", "n <= -5", "n > -6", "n >= -5"}) {
        EXPECT_EQUAL(matches(holds, R"({"n":-5})"), true);
    }
    EXPECT_EQUAL(matches("n < -5", R"({"n":-5})"), false);
}

TEST(every_condition_must_hold) {
    EXPECT_EQUAL(matches("n > 1 and n < 3 and s contains \"b\"", R"({"s":"abc","n":2})"), true);
    EXPECT_EQUAL(matches("n > 1 and s = \"ab\"", R"({"s":"abc","n":2})"), false);
}

TEST(a_missing_value_or_one_of_another_type_meets_no_condition) {
    EXPECT_EQUAL(matches("n != 1", R"({})"), false);
    EXPECT_EQUAL(matches("n != 1", R"({"n":"2"})"), false);
    EXPECT_EQUAL(matches("n != \"a\"", R"({"n":2})"), false);
    EXPECT_EQUAL(matches("n contains \"\"", R"({"n":null})"), false);
}

TEST(an_integer_has_no_fraction_no_exponent_and_at_most_18_digits) {
    EXPECT_EQUAL(label("-999999999999999999"), "-999999999999999999");
    EXPECT_EQUAL(label("-0"), "0");
    for (const char* other : {"1000000000000000000", "1.0", "1e2", "true", "null", "[1]", "{}"}) {
        EXPECT_EQUAL(label(other), "-");
    }
}

TEST(a_name_counts_only_at_its_own_depth) {
    EXPECT_EQUAL(matches("n = 1", R"({"a":{"n":1}})"), false);
    EXPECT_EQUAL(matches("n = 1", R"({"a":{"n":2},"n":1})"), true);
    EXPECT_EQUAL(matches("a.n = 1", R"({"a":{},"b":{"n":1},"n":1})"), false);
    EXPECT_EQUAL(matches("a.n = 1", R"({"a":[{"n":1}]})"), false);
}

TEST(a_string_may_look_like_json) {
    EXPECT_EQUAL(matches("n = 1", R"({"s":"\",\"n\":1,\"","t":"n"})"), false);
    EXPECT_EQUAL(matches("n = 1", R"({"a":["]}","\\"],"s":"{","n":1})"), true);
}

TEST(escapes_are_decoded_before_anything_is_compared) {
    EXPECT_EQUAL(matches("s contains \"a/b\"", R"({"s":"\u0061\/b"})"), true);
    EXPECT_EQUAL(matches("s contains \"n\"", R"({"s":"\n"})"), false);
    EXPECT_EQUAL(label(R"("\u00E9\u20ac\ud83d\ude00")"),
                 "\"\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\"");
    EXPECT_EQUAL(rows("by k", "{\"k\":\"a\"}\n{\"k\":\"\\u0061\"}"), "2\t0\t-\t\"a\"\n");
}

TEST(a_control_character_is_shown_as_a_question_mark) {
    EXPECT_EQUAL(label(R"("a\t\u0000\"b")"), "\"a??\"b\"");
}

TEST(a_line_without_a_measure_still_counts) {
    EXPECT_EQUAL(rows("measure n", "{\"n\":-3}\n{\"n\":-4}\n{\"n\":\"9\"}"), "3\t-7\t-3\n");
}

TEST(a_sum_wraps_round) {
    std::string log;
    for (int line = 0; line < 10; ++line) {
        log += "{\"n\":999999999999999999}\n";
    }
    EXPECT_EQUAL(rows("measure n", log), "10\t-8446744073709551626\t999999999999999999\n");
}

TEST(groups_are_ranked_by_count_sum_or_max) {
    const std::string log =
        "{\"k\":1}\n{\"k\":1}\n{\"k\":1}\n{\"k\":2,\"n\":-5}\n{\"k\":3,\"n\":-4}\n{\"k\":3,\"n\":-"
        "4}\n";
    EXPECT_EQUAL(rows("by k measure n rank count top 2", log), "3\t0\t-\t1\n2\t-8\t-4\t3\n");
    EXPECT_EQUAL(rows("by k measure n rank sum top 2", log), "3\t0\t-\t1\n1\t-5\t-5\t2\n");
    EXPECT_EQUAL(rows("by k measure n rank max top 2", log), "2\t-8\t-4\t3\n1\t-5\t-5\t2\n");
    EXPECT_EQUAL(table("by k top 0", log), "6 lines, 6 matched, 3 groups\n");
}

TEST(ties_go_by_label_with_none_first_then_integers_then_strings) {
    const std::string log = "{\"k\":\"\\u00e9\"}\n{\"k\":\"9\"}\n{\"k\":10}\n{\"k\":9}\n{}\n";
    EXPECT_EQUAL(rows("by k", log),
                 "1\t0\t-\t-\n1\t0\t-\t9\n1\t0\t-\t10\n1\t0\t-\t\"9\"\n1\t0\t-\t\"\xc3\xa9\"\n");
}

TEST(two_labels_are_kept_apart) {
    const std::string log = "{\"a\":\"xy\",\"b\":\"\"}\n{\"a\":\"x\",\"b\":\"y\"}\n";
    EXPECT_EQUAL(rows("by a and b", log), "1\t0\t-\t\"x\"\t\"y\"\n1\t0\t-\t\"xy\"\t\"\"\n");
}

TEST(every_line_counts_once_wherever_a_file_is_split) {
    std::string log;
    for (int line = 0; line < 40'000; ++line) {
        log += "{\"n\":1}\n";
    }
    log += "{\"s\":\"" + std::string(700'000, 'x') + "\",\"n\":2}\n";
    EXPECT_EQUAL(rows("measure n", log), "40001\t40002\t2\n");
}
