// Forces threads to interleave, in the ThreadSanitizer build. A lost update is no data race, and
// left to the processor it shows only if two threads meet within a few nanoseconds.
//
// Here one thread runs at a time. After a seeded number of atomic operations and locks, it hands
// the turn on. So a switch soon falls between any two of a solution's steps, on one core as on
// two, and the same seed gives the same order. ThreadSanitizer does not see the turns, so they hide
// no race.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "common/team.hpp"

namespace perflab {

void start_turns(std::size_t threads, std::uint64_t seed);
// Each thread calls these around its work.
void join_turns(std::size_t member);
void leave_turns();

inline void run_interleaved(Team& team, [[maybe_unused]] std::uint64_t seed,
                            const std::function<void(std::size_t)>& body) {
#ifdef __SANITIZE_THREAD__
    start_turns(team.size(), seed);
    team.run([&](std::size_t member) {
        join_turns(member);
        body(member);
        leave_turns();
    });
#else
    team.run(body);
#endif
}

}  // namespace perflab
