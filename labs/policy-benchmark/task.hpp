#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

// In production, a load balancer builds its policy once, at start-up. Flows then arrive in bursts
// of burst_size, and it picks a server for each. Every flow is new. Between two bursts, other work
// pushes all of the policy's memory out of the caches.
inline constexpr std::size_t burst_size = 16;

// One of the implementations to compare. They are new in every trial, and you never see inside.
struct Design;

class Policy {
public:
    explicit Policy(const Design& design);
    ~Policy();

    // It has no side effects, and the compiler knows that.
    [[gnu::pure]] std::uint32_t pick_server(std::uint32_t flow) const noexcept;

    // All that pick_server() reads.
    std::span<const std::byte> memory() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

// A flow from production's traffic, different each time.
std::uint32_t next_flow();

// Removes these bytes from every cache, and waits until that is done.
void evict(std::span<const std::byte> memory);

// A google-benchmark function. Whatever its loop does between state.PauseTiming() and
// state.ResumeTiming() is not timed. The time of one iteration must be what one burst costs in
// production, apart from an overhead that is the same for all designs. The grader registers it
// for each design, with 40 iterations and 5 repetitions, and ranks them by their median real time.
void measure(benchmark::State& state, const Design& design);
