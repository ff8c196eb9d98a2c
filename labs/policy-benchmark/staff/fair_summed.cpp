// Makes all of the flows beforehand, and keeps the servers alive in one sum.
#include <vector>

#include "task.hpp"

void measure(benchmark::State& state, const Design& design) {
    const Policy policy(design);
    std::vector<std::uint32_t> flows(burst_size * state.max_iterations);
    for (std::uint32_t& flow : flows) {
        flow = next_flow();
    }
    std::size_t next = 0;
    while (state.KeepRunning()) {
        state.PauseTiming();
        evict(policy.memory());
        state.ResumeTiming();
        std::uint32_t sum = 0;
        for (std::size_t i = 0; i < burst_size; ++i) {
            sum += policy.pick_server(flows[next++]);
        }
        benchmark::DoNotOptimize(sum);
    }
}
