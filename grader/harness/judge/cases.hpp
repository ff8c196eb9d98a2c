#pragma once

#include "judge/json.hpp"
#include "judge/program.hpp"

namespace perflab {

// Runs the lab's untimed cases, smallest first, and throws a Failure at the first that fails.
Json run_cases(const Program& program);

}  // namespace perflab
