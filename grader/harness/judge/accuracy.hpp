#pragma once

#include "judge/json.hpp"
#include "judge/program.hpp"

namespace perflab {

// One trial of accuracy: a fresh worker makes one call, during which it may ask the judge.
Json run_accuracy(const Program& solution);

}  // namespace perflab
