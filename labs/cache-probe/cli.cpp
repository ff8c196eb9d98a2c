// Points your probe at the L1 data cache of this computer.
#include "perflab/extras/cli.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "task.hpp"

namespace {

class RealMachine final : public Machine {
public:
    // On huge pages, if the system grants them, so that TLB misses do not blur the readings.
    RealMachine() { madvise(memory_, memory_bytes, MADV_HUGEPAGE); }

    // Each place holds the address of the next, so that a load cannot start before the last ends.
    double time_per_load(std::span<const std::uint32_t> offsets) override {
        const auto is_valid = [](std::uint32_t at) { return at % 8 == 0 && at < memory_bytes; };
        if (offsets.empty() || !std::ranges::all_of(offsets, is_valid)) {
            throw std::runtime_error("The probe sends offsets that task.hpp does not allow.");
        }
        for (std::uint32_t last = offsets.back(); const std::uint32_t offset : offsets) {
            memory_[last / 8] = &memory_[offset / 8];
            last = offset;
        }
        constexpr int loads = 100'000;
        const void* at = &memory_[offsets[0] / 8];
        const auto start = std::chrono::steady_clock::now();
        for (int load = 0; load < loads; ++load) {
            at = *static_cast<const void* const volatile*>(at);
        }
        const auto time = std::chrono::steady_clock::now() - start;
        return std::chrono::duration<double, std::nano>(time).count() / loads;
    }

private:
    const void** memory_ = static_cast<const void**>(std::aligned_alloc(2 << 20, memory_bytes));
};

void print_row(const char* source, long line_bytes, long ways, long capacity_bytes) {
    std::printf("%-18s %10ld %6ld %12ld\n", source, line_bytes, ways, capacity_bytes / 1024);
}

int probe_this_computer(std::span<char*> /*unused*/) {
    cpu_set_t here{};
    CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
    static RealMachine machine;
    std::printf("%-18s %10s %6s %12s\n", "", "line bytes", "ways", "capacity KiB");
    for (const char* run : {"your probe, run 1", "your probe, run 2", "your probe, run 3"}) {
        const CacheShape found = probe(machine);
        print_row(run, found.line_bytes, found.ways, found.capacity_bytes);
    }
    print_row("the system says", sysconf(_SC_LEVEL1_DCACHE_LINESIZE),
              sysconf(_SC_LEVEL1_DCACHE_ASSOC), sysconf(_SC_LEVEL1_DCACHE_SIZE));
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    return perflab::cli::run({argv, argv + argc}, 0, "./perflab run cache-probe",
                             probe_this_computer);
}
