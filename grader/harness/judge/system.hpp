// Thin wrappers over the Linux calls that several parts of the judge share.
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstddef>
#include <system_error>
#include <vector>

namespace perflab {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::nanoseconds;

template <class Result>
Result checked(Result result, const char* call) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), call);
    }
    return result;
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(number_); }

    int get() const { return number_; }

private:
    int number_;
};

// Thread 0 is the caller.
void pin(pid_t thread, int cpu);
std::vector<int> allowed_cpus();

// The CPUs that the lab may use. The judge and each worker's main thread run on the first.
std::vector<int>& lab_cpus();

}  // namespace perflab
