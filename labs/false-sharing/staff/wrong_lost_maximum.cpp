// Both threads can pass the comparison, and then the smaller request may be stored last.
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
    own.bytes.fetch_add(bytes);
    if (bytes > own.largest.load()) {
        own.largest.store(bytes);
    }
}

Traffic collect(std::size_t worker) {
    return {counters[worker].bytes.exchange(0), counters[worker].largest.exchange(0)};
}
