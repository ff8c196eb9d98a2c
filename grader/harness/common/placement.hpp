// Spreads the threads that a solution starts over the lab's cores. Left to itself, the kernel may
// keep a new thread waiting on its starter's core for milliseconds, which is longer than a call.
#pragma once

#include <pthread.h>

#include <cstddef>

namespace perflab {

using ThreadRoutine = void* (*)(void*);
using CreateThread = int (*)(pthread_t*, const pthread_attr_t*, ThreadRoutine, void*);
// Moves the newest thread to the lab's core with this index.
using MoveThread = void (*)(pthread_t, std::size_t);

// From now on, threads are placed. The caller counts as one on the first core.
void place_new_threads(std::size_t cores, MoveThread move);

// In the place of pthread_create(), which is `create`. The thread stays on the core that had the
// fewest threads when it started.
int create_placed_thread(CreateThread create, pthread_t* thread, const pthread_attr_t* attributes,
                         ThreadRoutine routine, void* argument);

}  // namespace perflab
