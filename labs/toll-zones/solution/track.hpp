// Takes the receiver's glitches out of a trace.
#pragma once

#include <span>
#include <vector>

#include "task.hpp"

// The first fix, and each later one that the vehicle could have reached from the last kept one.
std::vector<Fix> plausible_fixes(std::span<const Fix> fixes);
