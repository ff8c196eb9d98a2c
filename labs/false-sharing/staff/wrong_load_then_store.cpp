// Each step is atomic, but the other thread can slip in between the two.
#include <array>
#include <atomic>

#include "task.hpp"

namespace {

// Two lines apart, because some processors fetch lines in pairs and others have 128-byte lines.
struct alignas(128) Counters {
    std::atomic<std::uint64_t> bytes{0};
    std::atomic<std::uint64_t> largest{0};
};

std::array<Counters, worker_count> counters;

}  // namespace

void count_request(std::size_t worker, std::uint32_t bytes) {
    Counters& own = counters[worker];
    own.bytes.store(own.bytes.load() + bytes, std::memory_order_relaxed);
    std::uint64_t largest = own.largest.load();
    while (bytes > largest && !own.largest.compare_exchange_weak(largest, bytes)) {
    }
}

Traffic collect(std::size_t worker) {
    return {counters[worker].bytes.exchange(0), counters[worker].largest.exchange(0)};
}
