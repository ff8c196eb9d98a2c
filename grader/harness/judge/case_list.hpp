// Which cases a lab gets. Their seeds are fixed: a failure repeats while the student fixes it,
// practice predicts the official run, and resubmitting cannot dodge a case.
#pragma once

#include <cstddef>
#include <vector>

#include "judge/case_id.hpp"
#include "perflab/workload.hpp"

namespace perflab {

struct SizeRange {
    std::size_t least;
    std::size_t most;
};

// The sizes that the lab's timed or untimed cases may have.
SizeRange size_range(const Plan& plan, bool timed);

// In the order in which they run. Those that the sanitizers skip come last.
std::vector<CaseId> untimed_cases(const Plan& plan);

// Generated and checked as the timed cases are, but never timed.
std::vector<CaseId> timed_like_cases(const Plan& plan);

// The exception: a case for a trial. A worker could work out a seed from the input that it made, so
// the setup and each call have their own, from the kernel's entropy.
CaseId secret_case(const Plan& plan, std::size_t calls, std::size_t workload = 0);

}  // namespace perflab
