// What the kernel knows about a worker. The worker cannot forge any of it.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <vector>

#include "judge/system.hpp"

namespace perflab {

struct Usage {
    Nanoseconds cpu{};
    Nanoseconds waited{};  // runnable, but without a CPU; summed over threads
    std::size_t sleeps = 0;
    std::size_t resident_bytes = 0;
    std::size_t private_bytes = 0;  // the part of those that it shares with nobody
    std::size_t threads = 0;
};

Usage usage_of(pid_t process);

// In the order in which they were created.
std::vector<pid_t> threads_of(pid_t process);

}  // namespace perflab
