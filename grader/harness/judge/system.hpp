// Thin wrappers over the Linux calls that several parts of the judge share.
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstddef>
#include <span>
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

void write_at(int file, std::size_t offset, std::span<const std::byte> bytes);

// Thread 0 is the caller. A thread that is started later inherits its starter's CPUs.
void pin(pid_t thread, std::span<const int> cpus);
inline void pin(pid_t thread, int cpu) { pin(thread, {&cpu, 1}); }
std::vector<int> allowed_cpus();

// The CPUs that the lab may use. The judge runs on the first.
std::vector<int>& lab_cpus();

}  // namespace perflab
