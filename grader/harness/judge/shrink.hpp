#pragma once

#include <optional>

#include "judge/case_id.hpp"
#include "judge/failure.hpp"
#include "judge/program.hpp"

namespace perflab {

// Looks for a smaller case that fails in the same way, and returns the failure of the smallest
// that it finds. Each runs in a new worker. Empty if even the given case passes there.
std::optional<Failure> shrink(const CaseId& id, const Program& program, const Program& baseline);

}  // namespace perflab
