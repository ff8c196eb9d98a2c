#pragma once

#include <cstddef>
#include <cstdint>

// A server has two worker threads, and keeps statistics for each. All of them start at zero.
inline constexpr std::size_t worker_count = 2;

struct Traffic {
    std::uint64_t bytes;    // of all requests together
    std::uint64_t largest;  // the bytes of the largest one, or 0 if there was none
};

// Both threads may call either function, for either worker, at the same time.

// Counts one request. A thread mostly counts for itself, but a request that it finishes for the
// other worker counts for that worker.
void count_request(std::size_t worker, std::uint32_t bytes);

// Returns what has been counted for this worker and not yet collected. Nothing may be lost or
// collected twice, though one request's two figures may end up in different collections.
Traffic collect(std::size_t worker);
