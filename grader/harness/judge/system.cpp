#include "judge/system.hpp"

#include <sched.h>
#include <sys/random.h>

#include "common/team.hpp"
#include "perflab/workload.hpp"

namespace perflab {

void write_at(int file, std::size_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const auto written = static_cast<std::size_t>(checked(
            pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset)), "pwrite"));
        bytes = bytes.subspan(written);
        offset += written;
    }
}

void pin(pid_t thread, std::span<const int> cpus) {
    cpu_set_t set;
    CPU_ZERO(&set);
    for (const int cpu : cpus) {
        CPU_SET(cpu, &set);
    }
    checked(sched_setaffinity(thread, sizeof set, &set), "sched_setaffinity");
}

std::vector<int> allowed_cpus() {
    cpu_set_t set;
    checked(sched_getaffinity(0, sizeof set, &set), "sched_getaffinity");
    std::vector<int> cpus;
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &set)) {
            cpus.push_back(cpu);
        }
    }
    return cpus;
}

std::vector<int>& lab_cpus() {
    static std::vector<int> cpus;
    return cpus;
}

Random Random::secret() {
    std::uint64_t seed = 0;
    checked(getrandom(&seed, sizeof seed, 0), "getrandom");
    return Random(seed);
}

double time_on_each_core(const std::function<void(std::size_t)>& body) {
    Team team(lab_cpus().size());
    team.run([](std::size_t member) { pin(0, lab_cpus()[member]); });
    const auto start = Clock::now();
    team.run(body);
    return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace perflab
