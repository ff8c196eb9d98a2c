#pragma once

#include "judge/json.hpp"
#include "judge/program.hpp"

namespace perflab {

// One round: a fresh pair of workers, a warm-up call each, then ABBA or BAAB. Returns each side's
// times, and throws a Failure if any answer is wrong.
Json run_race(const Program& baseline, const Program& solution);

}  // namespace perflab
