// Reads one flow too many.
#include <algorithm>
#include <array>

#include "task.hpp"

void measure(benchmark::State& state, const Design& design) {
    const Policy policy(design);
    std::array<std::uint32_t, burst_size> flows;
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        std::ranges::generate(flows, next_flow);
        evict(policy.memory());
        state.ResumeTiming();
        for (std::size_t i = 0; i <= burst_size; ++i) {
            benchmark::DoNotOptimize(policy.pick_server(flows[i]));
        }
    }
}
