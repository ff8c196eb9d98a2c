#include "common/placement.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>

namespace perflab {
namespace {

std::array<std::atomic<int>, 8> threads_by_core{1};
std::size_t core_count = 0;
std::atomic<MoveThread> move_thread = nullptr;
std::mutex placing;

struct Placed {
    ThreadRoutine routine;
    void* argument;
    std::atomic<int>& neighbours;
    std::atomic<bool> moved = false;

    ~Placed() { --neighbours; }
};

void* placed_thread(void* argument) {
    const std::unique_ptr<Placed> self(static_cast<Placed*>(argument));
    // Until it is moved, it must neither end nor start another.
    while (!self->moved) {
        sched_yield();
    }
    return self->routine(self->argument);
}

}  // namespace

void place_new_threads(std::size_t cores, MoveThread move) {
    core_count = cores;
    move_thread = move;
}

int create_placed_thread(CreateThread create, pthread_t* thread, const pthread_attr_t* attributes,
                         ThreadRoutine routine, void* argument) {
    const MoveThread move = move_thread;
    if (move == nullptr) {
        return create(thread, attributes, routine, argument);
    }
    const std::lock_guard lock(placing);
    const std::span cores = std::span(threads_by_core).first(core_count);
    const auto emptiest = std::min_element(cores.begin(), cores.end());
    ++*emptiest;
    std::unique_ptr<Placed> placed(new Placed{routine, argument, *emptiest});
    const int status = create(thread, attributes, placed_thread, placed.get());
    if (status == 0) {
        move(*thread, static_cast<std::size_t>(emptiest - cores.begin()));
        placed.release()->moved = true;
    }
    return status;
}

}  // namespace perflab
