// Gives each of the four counters a cache line of its own, and uses relaxed operations.
#include <array>
#include <atomic>

#include "task.hpp"

namespace {

constexpr auto relaxed = std::memory_order_relaxed;

struct alignas(64) Counter {
    std::atomic<std::uint64_t> value{0};
};

std::array<Counter, worker_count> totals;
std::array<Counter, worker_count> maxima;

}  // namespace

void count_request(std::size_t worker, std::uint32_t bytes) {
    totals[worker].value.fetch_add(bytes, relaxed);
    std::atomic<std::uint64_t>& largest = maxima[worker].value;
    std::uint64_t seen = largest.load(relaxed);
    while (bytes > seen && !largest.compare_exchange_weak(seen, bytes, relaxed)) {
    }
}

Traffic collect(std::size_t worker) {
    return {totals[worker].value.exchange(0, relaxed), maxima[worker].value.exchange(0, relaxed)};
}
