#pragma once

#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

// Timed requests are small, so one fits in a word.
struct Request {
    std::uint32_t worker : 1;
    std::uint32_t bytes : 31;
};

// In an untimed case, each step counts a request or collects.
struct Step {
    std::uint32_t bytes;
    std::uint8_t worker;
    bool collects;
};

inline std::string to_text(const Step& step) {
    const std::string worker = std::to_string(step.worker);
    return step.collects ? "collect(" + worker + ")"
                         : "count(" + worker + "," + std::to_string(step.bytes) + ")";
}

struct Buffers : perflab::BufferSet {
    // Only timed cases have these.
    Input<Request> first{this, "thread 0 counts"};
    Input<Request> second{this, "thread 1 counts"};
    Output<Traffic> collected{this, "collected"};  // all collections together, by worker

    // Only untimed cases have these. In a round, both threads take so many steps at the same time.
    // Once both have finished, thread 0 collects what is left for each worker.
    Input<std::uint32_t> round_length{this, "steps per round"};
    Input<Step> steps[2]{{this, "thread 0 calls"}, {this, "thread 1 calls"}};
    Output<Traffic> returned[2]{{this, "thread 0 collected"}, {this, "thread 1 collected"}};
    Output<Traffic> left{this, "left after each round"};
};
