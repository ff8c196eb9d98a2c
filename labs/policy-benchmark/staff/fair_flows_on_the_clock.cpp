// Draws each flow on the clock, which costs every design the same, and stores the servers.
#include <array>

#include "task.hpp"

void measure(benchmark::State& state, const Design& design) {
    const Policy policy(design);
    std::array<std::uint32_t, burst_size> servers;
    benchmark::DoNotOptimize(servers.data());
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        evict(policy.memory());
        state.ResumeTiming();
        for (std::uint32_t& server : servers) {
            server = policy.pick_server(next_flow());
        }
        benchmark::ClobberMemory();
    }
}
