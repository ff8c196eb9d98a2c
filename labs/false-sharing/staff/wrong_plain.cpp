// Without atomics, a request that is handed over races with its owner.
#include <algorithm>
#include <array>
#include <utility>

#include "task.hpp"

namespace {

// Two lines apart, because some processors fetch lines in pairs and others have 128-byte lines.
struct alignas(128) Counters {
    std::uint64_t bytes{0};
    std::uint64_t largest{0};
};

std::array<Counters, worker_count> counters;

}  // namespace

void count_request(std::size_t worker, std::uint32_t bytes) {
    Counters& own = counters[worker];
    own.bytes += bytes;
    own.largest = std::max<std::uint64_t>(own.largest, bytes);
}

Traffic collect(std::size_t worker) {
    return {std::exchange(counters[worker].bytes, 0), std::exchange(counters[worker].largest, 0)};
}
