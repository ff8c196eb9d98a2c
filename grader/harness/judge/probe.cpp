#include "judge/probe.hpp"

#include <algorithm>
#include <ctime>
#include <vector>

#include "perflab/workload.hpp"

namespace perflab {
namespace {

// Two of Linux's time slices at their longest tick, so a busy neighbour always gets one of them.
constexpr std::chrono::milliseconds probe_length{8};

Nanoseconds own_cpu_time() {
    timespec time{};
    checked(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time), "clock_gettime");
    return std::chrono::seconds(time.tv_sec) + Nanoseconds(time.tv_nsec);
}

Timing spin() {
    const auto start = Clock::now();
    const Nanoseconds cpu_at_start = own_cpu_time();
    while (Clock::now() - start < probe_length) {
    }
    const Nanoseconds cpu = own_cpu_time() - cpu_at_start;
    const Nanoseconds wall = Clock::now() - start;
    return {wall, cpu, wall - cpu};
}

}  // namespace

Timing probe_cores() {
    std::vector<Timing> timings(lab_cpus().size());
    time_on_each_core([&](std::size_t member) { timings[member] = spin(); });
    return std::ranges::max(timings, {}, &Timing::waited);
}

}  // namespace perflab
