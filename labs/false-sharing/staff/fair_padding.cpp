// Keeps the workers' counters apart with explicit padding, which is wide enough at any alignment.
#include <array>
#include <atomic>

#include "task.hpp"

namespace {

struct Counters {
    std::atomic<std::uint64_t> bytes{0};
    std::atomic<std::uint64_t> largest{0};
    std::array<std::byte, 64> padding{};
};

std::array<Counters, worker_count> counters;

}  // namespace

void count_request(std::size_t worker, std::uint32_t bytes) {
    Counters& own = counters[worker];
    own.bytes.fetch_add(bytes);
    std::uint64_t largest = own.largest.load();
    while (bytes > largest && !own.largest.compare_exchange_weak(largest, bytes)) {
    }
}

Traffic collect(std::size_t worker) {
    return {counters[worker].bytes.exchange(0), counters[worker].largest.exchange(0)};
}
