#pragma once

#include <sys/types.h>

#include <vector>

#include "judge/program.hpp"

namespace perflab {

// The descriptors that a worker gets.
struct Inherited {
    int region;
    int transcript;
    std::vector<int> files;  // which keep their numbers
};

// Starts a worker that is confined before its first instruction, static constructors included.
// It inherits the judge's CPU and dies with the judge. Throws if it cannot be confined.
pid_t launch(const Program& program, const Inherited& descriptors);

}  // namespace perflab
