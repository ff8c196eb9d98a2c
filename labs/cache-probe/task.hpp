#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// A machine has one set-associative cache. The line at an offset goes into the set
// (offset / line_bytes) % sets. When the set is full, the line replaces the one that was least
// recently used, or on some machines a random one. Nothing is prefetched.
struct CacheShape {
    std::uint32_t line_bytes;      // a power of two, from 16 to 256
    std::uint32_t ways;            // from 1 to 16
    std::uint32_t capacity_bytes;  // line_bytes * ways * sets
};
// line_bytes * sets is a power of two in this range.
inline constexpr std::uint32_t least_way_bytes = 1024;
inline constexpr std::uint32_t most_way_bytes = 32 * 1024;

// Breaking any of these limits is `wrong`.
inline constexpr std::uint32_t memory_bytes = 4 << 20;
inline constexpr std::size_t max_offsets = 4096;
inline constexpr std::size_t max_calls = 600;  // for each machine
// For expert, the calls may average this many for each machine.
inline constexpr std::size_t expert_calls = 45;

class Machine {
public:
    // Loads from these offsets in order, round and round, and returns the mean nanoseconds per load
    // once the cache has settled. There are 1 to max_offsets. They are different multiples of 8,
    // below memory_bytes.
    //
    // Machines differ in the time of a hit. A miss takes 3 to 6 times as long. Every reading is up
    // to 6% out. One in seven is also 20% or more too high, as if something else had run meanwhile.
    virtual double time_per_load(std::span<const std::uint32_t> offsets) = 0;

protected:
    ~Machine() = default;
};

CacheShape probe(Machine& machine);
