// Records traces/latencies.txt from the lab's toy target, here in one process. In the lab's folder:
//
//   g++ -std=c++20 -O2 -I. -I../../grader/harness/include -o ../../build/record
//   staff/tools/record_traces.cpp
//   ../../build/record > traces/latencies.txt
#include <iostream>
#include <numeric>
#include <random>

#include "toy_target.hpp"

namespace leak_test = perflab::leak_test;

perflab::Random perflab::Random::secret() { return Random(std::random_device()()); }

int main() {
    perflab::Random random = perflab::Random::secret();
    std::vector<std::uint8_t> probe(slot_count * leak_test::stride);
    random.fill(probe);
    ToyTarget target;
    target.choose_public(random);
    target.plant();
    std::array<std::uint8_t, slot_count> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::minstd_rand());

    for (std::size_t byte = 0; byte < 12; ++byte) {
        for (int attempt = 0; attempt < 8; ++attempt) {
            const std::uint8_t trainer = random.below(public_count);
            std::vector<std::uint8_t> indices(random.between(8, 24), trainer);
            indices.back() = public_count + byte;
            for (const std::uint8_t value : order) {
                leak_test::evict(&probe[value * leak_test::stride]);
            }
            target.look_up(indices, probe.data());
            std::array<std::uint64_t, slot_count> ticks{};
            for (const std::uint8_t value : order) {
                ticks[value] = time_load(&probe[value * leak_test::stride]);
            }
            std::cout << byte << ' ' << +target.table()[public_count + byte] << ' '
                      << +target.table()[trainer];
            for (const std::uint64_t reading : ticks) {
                std::cout << ' ' << reading;
            }
            std::cout << '\n';
        }
    }
}
