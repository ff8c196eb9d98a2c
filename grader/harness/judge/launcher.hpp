#pragma once

#include <sys/types.h>

#include "judge/program.hpp"

namespace perflab {

// Starts a worker that is confined before its first instruction, static constructors included.
// It inherits the judge's CPU and dies with the judge. Throws if it cannot be confined.
pid_t launch(const Program& program, int region, int transcript);

}  // namespace perflab
