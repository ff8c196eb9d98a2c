#pragma once

#include <cstdint>

#include "judge/program.hpp"

namespace perflab {

// What a lab's solutions may do besides computing.
struct Permissions {
    bool threads;
    bool files;  // read those that it inherits
    bool libraries;
};

// Confines the calling process, and whatever it executes, to the system calls that a worker needs.
// execve stays possible only with `exec_key` in its unused fourth argument, and no program that is
// executed can learn that number.
void confine(Build build, Permissions permissions, std::uint64_t exec_key);

}  // namespace perflab
