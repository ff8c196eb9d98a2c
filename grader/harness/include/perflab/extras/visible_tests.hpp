// All that a project's tests.cpp needs: TEST(name) { EXPECT_EQUAL(actual, expected); }, and main().
#pragma once

#include <cstdio>
#include <exception>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace perflab::visible_tests {

struct Test {
    const char* name;
    void (*body)();
};

inline std::vector<Test> all;

template <class Actual, class Expected>
void expect_equal(const Actual& actual, const Expected& expected, const char* code, int line) {
    if (!(actual == expected)) {
        std::ostringstream report;
        report << "tests.cpp:" << line << ": " << code << "\n      expected: " << expected
               << "\n      actual:   " << actual;
        throw std::runtime_error(report.str());
    }
}

inline bool passes(const Test& test) {
    try {
        test.body();
        std::printf("ok    %s\n", test.name);
        return true;
    } catch (const std::exception& error) {
        std::printf("FAILS %s\n      %s\n", test.name, error.what());
        return false;
    }
}

}  // namespace perflab::visible_tests

#define TEST(name)                                                                           \
    static void name();                                                                      \
    [[maybe_unused]] static const auto listed_##name =                                       \
        perflab::visible_tests::all.emplace_back(perflab::visible_tests::Test{#name, name}); \
    static void name()

#define EXPECT_EQUAL(actual, ...) \
    perflab::visible_tests::expect_equal(actual, __VA_ARGS__, #actual, __LINE__)

int main() {
    using namespace perflab::visible_tests;
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::size_t passed = 0;
    for (const Test& test : all) {
        passed += passes(test) ? 1 : 0;
    }
    std::printf("%zu of %zu tests pass.\n", passed, all.size());
    return passed == all.size() ? 0 : 1;
}
