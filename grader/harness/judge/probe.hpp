#pragma once

#include "judge/process.hpp"

namespace perflab {

// Spins on each of the lab's cores, and returns the times of the one that waited longest for its
// CPU. A call of a staff solution is often too short to be preempted, even on a busy machine.
Timing probe_cores();

}  // namespace perflab
