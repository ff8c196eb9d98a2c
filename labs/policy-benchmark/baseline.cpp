#include <vector>

#include "task.hpp"

void measure(benchmark::State& state, const Design& design) {
    const std::vector<std::uint32_t> flows(burst_size, next_flow());
    for ([[maybe_unused]] auto iteration : state) {
        const Policy policy(design);
        for (const std::uint32_t flow : flows) {
            [[maybe_unused]] const std::uint32_t server = policy.pick_server(flow);
        }
    }
}
