// The first page of the memory that the judge shares with one worker. The two take turns: the
// worker is stopped whenever the judge looks. The judge trusts nothing that it reads here.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace perflab {

inline constexpr int region_descriptor = 3;
inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t region_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_buffers = 16;

enum class Command : std::uint32_t { prepare, call };

struct Extent {
    std::size_t offset;  // or, for a file, its descriptor
    std::size_t bytes;
};

struct Channel {
    // Set before the worker starts.
    std::size_t threads;
    bool one_core;  // for all of the threads
    std::size_t heap_offset;
    bool heap_copies;
    bool unbuffered;

    // Set by the worker as it starts: whether the driver has a thread for each core.
    std::uint32_t has_team;

    Command command;
    std::uint64_t schedule_seed;
    std::array<Extent, max_buffers> extents;

    // The worker has stopped in the middle of a call, for the judge to serve it.
    std::uint32_t asking;
    // Or else for the judge to move its newest thread to this one of the lab's cores, from 1.
    std::uint32_t wanted_core;
    // Where any thread may stop the worker, only this says that the command is done.
    std::uint32_t done;

    // The worker's last words: the exception that nobody caught.
    std::array<char, 512> exception;
};
static_assert(sizeof(Channel) <= page_bytes);

}  // namespace perflab
