// This file is compiled without ThreadSanitizer. harness.cmake has the linker send the program's
// atomic operations, locks and yields through the wrappers at its end.
#include "worker/interleaving.hpp"

#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <chrono>

#include "perflab/random.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
extern "C" int __real_sched_yield();

namespace perflab {
namespace {

// After this many switches the threads run freely, which bounds the cost of a long call.
constexpr int most_switches = 3000;
// A thread with the turn may be asleep or deep in a computation. Then another takes it, at a price.
constexpr std::chrono::microseconds patience{200};
constexpr int price_of_taking = 100;

std::size_t thread_count;
std::uint64_t schedule_seed;
std::atomic<std::size_t> turn;
std::atomic<unsigned> finished;  // one bit for each thread
std::atomic<int> switches_left;

struct Member {
    bool joined = false;
    std::size_t number = 0;
    Random random{0};
    std::uint32_t longest_turn = 1;
    std::uint32_t steps_left = 1;
};
thread_local Member self;

bool taking_turns() { return self.joined && switches_left.load(std::memory_order_relaxed) > 0; }

void await_turn() {
    using Clock = std::chrono::steady_clock;
    Clock::time_point deadline;
    for (unsigned looks = 0; turn != self.number && taking_turns(); ++looks) {
        constexpr unsigned looks_before_yielding = 256;
        if (looks == looks_before_yielding) {
            deadline = Clock::now() + patience;
        } else if (looks > looks_before_yielding) {
            __real_sched_yield();
            if (turn != self.number && Clock::now() > deadline) {
                switches_left -= price_of_taking;
                turn = self.number;
            }
        }
    }
}

// False if every other thread has finished.
bool hand_on() {
    for (std::size_t step = 1; step < thread_count; ++step) {
        const std::size_t next = (self.number + step) % thread_count;
        if ((finished & 1U << next) == 0) {
            turn = next;
            return true;
        }
    }
    return false;
}

void switch_threads() {
    self.steps_left = self.random.between(1, self.longest_turn);
    if (hand_on()) {
        --switches_left;
        await_turn();
    }
}

void step() {
    if (taking_turns()) {
        await_turn();
        if (--self.steps_left == 0) {
            switch_threads();
        }
    }
}

// Sleeping on a lock would keep the turn from the thread that holds the lock.
template <class Lock>
int acquire(Lock* lock, int (*try_to_take)(Lock*), int (*take)(Lock*)) {
    step();
    for (int tries = 0; tries < 8 && taking_turns(); ++tries) {
        if (const int status = try_to_take(lock); status != EBUSY) {
            return status;
        }
        switch_threads();
    }
    return take(lock);
}

// The standard lets a weak compare-exchange fail for no reason, which x86 never does by itself.
bool fails_spuriously() { return taking_turns() && self.random.one_in(8); }

}  // namespace

void start_turns(std::size_t threads, std::uint64_t seed) {
    thread_count = threads;
    schedule_seed = Random(seed).next();
    turn = schedule_seed % threads;
    finished = 0;
    switches_left = most_switches;
}

void join_turns(std::size_t member) {
    self = {.joined = true, .number = member, .random = Random(schedule_seed + member)};
    // Short turns split every pair of steps. Long ones fit a whole operation into such a gap.
    self.longest_turn = 2U << self.random.below(5);
    self.steps_left = self.random.between(1, self.longest_turn);
    await_turn();
}

void leave_turns() {
    self.joined = false;
    finished |= 1U << self.number;
    hand_on();
}

}  // namespace perflab

#define WRAP(Result, name, parameters, arguments) \
    extern "C" Result __real_##name parameters;   \
    extern "C" Result __wrap_##name parameters {  \
        perflab::step();                          \
        return __real_##name arguments;           \
    }

#define WRAP_UPDATE(T, name) \
    WRAP(T, name, (volatile T * word, T value, int order), (word, value, order))

#define WRAP_ATOMICS(T, bits)                                                                     \
    WRAP(T, __tsan_atomic##bits##_load, (volatile T * word, int order), (word, order))            \
    WRAP(void, __tsan_atomic##bits##_store, (volatile T * word, T value, int order),              \
         (word, value, order))                                                                    \
    WRAP_UPDATE(T, __tsan_atomic##bits##_exchange)                                                \
    WRAP_UPDATE(T, __tsan_atomic##bits##_fetch_add)                                               \
    WRAP_UPDATE(T, __tsan_atomic##bits##_fetch_sub)                                               \
    WRAP_UPDATE(T, __tsan_atomic##bits##_fetch_and)                                               \
    WRAP_UPDATE(T, __tsan_atomic##bits##_fetch_or)                                                \
    WRAP_UPDATE(T, __tsan_atomic##bits##_fetch_xor)                                               \
    WRAP(int, __tsan_atomic##bits##_compare_exchange_strong,                                      \
         (volatile T * word, T * expected, T value, int order, int failure_order),                \
         (word, expected, value, order, failure_order))                                           \
    extern "C" int __wrap___tsan_atomic##bits##_compare_exchange_weak(                            \
        volatile T* word, T* expected, T value, int order, int failure_order) {                   \
        if (perflab::fails_spuriously()) {                                                        \
            *expected = __wrap___tsan_atomic##bits##_load(word, failure_order);                   \
            return 0;                                                                             \
        }                                                                                         \
        return __wrap___tsan_atomic##bits##_compare_exchange_strong(word, expected, value, order, \
                                                                    failure_order);               \
    }

WRAP_ATOMICS(std::uint8_t, 8)
WRAP_ATOMICS(std::uint16_t, 16)
WRAP_ATOMICS(std::uint32_t, 32)
WRAP_ATOMICS(std::uint64_t, 64)
WRAP_ATOMICS(__uint128_t, 128)

#define WRAP_LOCK(Lock, take, try_to_take)                         \
    extern "C" int __real_##take(Lock* lock);                      \
    extern "C" int __wrap_##take(Lock* lock) {                     \
        return perflab::acquire(lock, try_to_take, __real_##take); \
    }

WRAP_LOCK(pthread_mutex_t, pthread_mutex_lock, pthread_mutex_trylock)
WRAP_LOCK(pthread_rwlock_t, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock)
WRAP_LOCK(pthread_rwlock_t, pthread_rwlock_wrlock, pthread_rwlock_trywrlock)

extern "C" int __wrap_sched_yield() {
    if (perflab::taking_turns()) {
        perflab::switch_threads();
        return 0;
    }
    return __real_sched_yield();
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
