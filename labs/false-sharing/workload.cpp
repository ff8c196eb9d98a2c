#include "perflab/workload.hpp"

#include <array>
#include <atomic>

#include "buffers.hpp"

namespace {

constexpr std::size_t timed_requests = 500'000;  // for each thread

// How long two threads take over counters that lie this many apart.
double time_counting(std::size_t distance) {
    alignas(256) static std::array<std::atomic<std::uint64_t>, 64> counters;
    return perflab::time_on_each_core([&](std::size_t thread) {
        for (int count = 0; count < 100'000; ++count) {
            counters[thread * distance].fetch_add(1 + counters[thread * distance + 1].load());
        }
    });
}

struct ServerWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_requests,
                .items = timed_requests * worker_count,
                .edge_sizes = {4095, 4096, 4097, 60'000}};
    }

    void generate(perflab::Case& test) override {
        // Untimed cases hand over often, so that an update which can be lost will be.
        const std::uint32_t handover_odds = test.timed ? 2000 : 3;
        const std::uint32_t most_bytes = test.timed || test.size < 4 ? 1500 : 1U << 31;
        for (std::uint32_t thread = 0; auto* requests : {&given.first, &given.second}) {
            for (Request& request : requests->resize(test.size)) {
                request = {thread ^ test.random.one_in(handover_odds),
                           test.random.below(most_bytes)};
            }
            ++thread;
        }
        given.collected.resize(worker_count);
    }

    void check() const override {
        std::array<Traffic, worker_count> expected{};
        for (const auto* requests : {&given.first, &given.second}) {
            for (const Request request : *requests) {
                Traffic& traffic = expected[request.worker];
                traffic.bytes += request.bytes;
                traffic.largest = std::max<std::uint64_t>(traffic.largest, request.bytes);
            }
        }
        perflab::expect_equal(answer.collected, expected);
    }

    // A virtual machine's two CPUs may be one core for a while, whatever its topology says.
    std::optional<std::string> unfit() override {
        if (time_counting(2) < 2.5 * time_counting(32)) {
            return "sharing a cache line cost the two CPUs too little, as if they were one core";
        }
        return std::nullopt;
    }
};

}  // namespace

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<ServerWorkload>();
}
