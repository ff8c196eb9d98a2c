// The result of one trial of a lab that is graded on accuracy.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace perflab {

// Feedback on a step towards the goal. It earns nothing.
struct Stage {
    std::string name;
    std::size_t right;
    std::size_t total;
};

struct Series {
    std::string name;
    std::vector<std::uint64_t> values;
};

// One of a trial's answers, in words.
struct Answer {
    std::string name;
    std::string actual;
    std::string expected;
};

struct Score {
    // The accuracy is the share of `expected` that `actual` matches.
    std::vector<std::uint8_t> expected;
    std::vector<std::uint8_t> actual;
    // A trial counts towards expert only if it made at most expert_calls. Zero hides both.
    std::size_t calls;
    std::size_t expert_calls;

    std::vector<Stage> stages{};
    std::string histogram_title{};
    std::vector<Series> histogram{};
    // If there are any, one for each element of `expected`. A report then shows these, not bytes.
    std::vector<Answer> answers{};
};

}  // namespace perflab
