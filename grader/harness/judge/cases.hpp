// Runs cases that are checked and not timed. Each function throws a Failure at the first that
// fails.
#pragma once

#include <span>

#include "judge/case_id.hpp"
#include "judge/json.hpp"
#include "judge/program.hpp"

namespace perflab {

// All of the untimed cases that suit the program's build.
Json run_untimed_cases(const Program& program, const Program& baseline);

// These cases, in one new worker. The baseline supplies the answers to timed ones, and to all if
// the lab has no check(). It has no path in a lab that is graded on accuracy.
Json run_cases(std::span<const CaseId> cases, const Program& program, const Program& baseline);

}  // namespace perflab
