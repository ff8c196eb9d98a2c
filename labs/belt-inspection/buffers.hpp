#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

inline std::string to_text(const Job& job) {
    constexpr std::array names{"exposure", "focus",       "contrast", "dropouts", "edges",
                               "extent",   "glare",       "shading",  "tone",     "grade",
                               "streak",   "noise_floor", "archive"};
    return std::string("(") + names.at(static_cast<std::size_t>(job.check)) + " level " +
           std::to_string(job.level) + " setting " + std::to_string(job.setting) + " at " +
           std::to_string(job.start) + "+" + std::to_string(job.length) + ")";
}

struct Buffers : perflab::BufferSet {
    Input<Job> jobs{this, "jobs"};
    Input<std::uint8_t> strip{this, "strip"};
    Output<std::uint64_t> results{this, "results"};

    void call() { inspect(strip, jobs, results); }
};
