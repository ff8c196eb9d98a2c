// The tables stay in the cache from one iteration to the next.
#include <algorithm>
#include <array>

#include "task.hpp"

void measure(benchmark::State& state, const Design& design) {
    const Policy policy(design);
    std::array<std::uint32_t, burst_size> flows;
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        std::ranges::generate(flows, next_flow);
        state.ResumeTiming();
        for (const std::uint32_t flow : flows) {
            benchmark::DoNotOptimize(policy.pick_server(flow));
        }
    }
}
