// Building the policy is timed with each burst.
#include <algorithm>
#include <array>

#include "task.hpp"

void measure(benchmark::State& state, const Design& design) {
    std::array<std::uint32_t, burst_size> flows;
    for ([[maybe_unused]] auto iteration : state) {
        const Policy policy(design);
        state.PauseTiming();
        std::ranges::generate(flows, next_flow);
        evict(policy.memory());
        state.ResumeTiming();
        for (const std::uint32_t flow : flows) {
            benchmark::DoNotOptimize(policy.pick_server(flow));
        }
    }
}
