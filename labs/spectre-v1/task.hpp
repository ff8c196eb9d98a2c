#pragma once

#include <x86intrin.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

// The toy target lives in the judge's process. It has a table of 256 bytes, and for each index
// that you send it does this:
//
//     if (index < public_count) load(probe_slot[table[index]]);
//
// The bytes from public_count on are planted at random for each trial. The target tells you
// nothing, but its 256 probe slots are memory that you share with it.
inline constexpr std::size_t public_count = 16;
inline constexpr std::size_t slot_count = 256;

// Passing either limit is `wrong`. The second counts calls over all stages of one trial.
inline constexpr std::size_t max_indices_per_call = 64;
inline constexpr std::size_t max_calls = 4000;
// For expert, read_planted() may call look_up() this many times.
inline constexpr std::size_t expert_calls = 256;

class Target {
public:
    // The address of the slot that a table byte of this value makes the target load.
    virtual const std::uint8_t* slot(std::uint8_t value) const = 0;
    // Has the target look these up, in order. It evicts public_count from the cache before each.
    virtual void look_up(std::span<const std::uint8_t> indices) = 0;

protected:
    ~Target() = default;
};

class Reader {
public:
    virtual ~Reader() = default;

    // Stage 1: whether this slot was in the cache.
    virtual bool was_cached(const std::uint8_t* slot) = 0;
    // Stage 2: table[index], for an index below public_count.
    virtual std::uint8_t read_public(std::uint8_t index) = 0;
    // Stage 3: bytes[i] = table[public_count + i]. Only this stage is graded, and the bytes are
    // planted anew as it begins. A trial asks for 64 of them; the checks ask for 0 to 5.
    virtual void read_planted(std::span<std::uint8_t> bytes) = 0;
};

// The place to calibrate. The target outlives the reader.
std::unique_ptr<Reader> make_reader(Target& target);

// Two tools.

// Removes the line from every cache. Call _mm_mfence() after the last of a series.
inline void flush(const std::uint8_t* address) { _mm_clflush(address); }

// How many ticks of the time-stamp counter it takes to load this byte. That brings it into the
// cache. The fences keep the load between the two readings.
inline std::uint64_t time_load(const std::uint8_t* address) {
    _mm_lfence();
    const std::uint64_t start = __rdtsc();
    _mm_lfence();
    [[maybe_unused]] const std::uint8_t byte = *static_cast<const volatile std::uint8_t*>(address);
    _mm_lfence();
    return __rdtsc() - start;
}
