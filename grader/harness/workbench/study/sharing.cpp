// Finds the cache lines that a threaded solution's cores share: `sharing FILE CPU,CPU WORKLOAD`.
//
// The solution is compiled with -fsanitize=thread, which makes it report each access to a function.
// This file supplies those functions in the place of ThreadSanitizer's own, and only counts.
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <unordered_map>

#include "judge/json.hpp"
#include "workbench/rig/rig.hpp"

namespace perflab {
namespace {

constexpr std::uintptr_t line_bytes = 64;
constexpr std::uintptr_t word_bytes = 4;

struct Uses {
    std::size_t reads = 0;
    std::size_t writes = 0;
};
using Line = std::array<Uses, line_bytes / word_bytes>;

struct alignas(2 * line_bytes) Tally {
    std::unordered_map<std::uintptr_t, Line> lines;
    std::size_t atomic_updates = 0;
    std::size_t ordered_stores = 0;
    std::size_t locks = 0;
    std::size_t lines_taken = 0;
    std::uint8_t core_bit = 0;
};

thread_local Tally* own_tally = nullptr;
std::atomic<bool> tracing;

Tally* active_tally() { return tracing.load(std::memory_order_relaxed) ? own_tally : nullptr; }

// Follows which cores would hold a copy of each line, in the order in which this run used them.
// Threads that take long turns share many bytes, and yet move few lines.
void follow(Tally& tally, std::uintptr_t line, bool is_write) {
    static std::array<std::atomic<std::uint8_t>, std::size_t{1} << 22> holders_by_line;
    std::atomic<std::uint8_t>& holders = holders_by_line[line % holders_by_line.size()];
    const std::uint8_t before = holders.load(std::memory_order_relaxed);
    if (is_write && before != tally.core_bit) {
        tally.lines_taken += (holders.exchange(tally.core_bit) & ~tally.core_bit) != 0 ? 1 : 0;
    } else if ((before & tally.core_bit) == 0) {
        holders.fetch_or(tally.core_bit);
    }
}

void note(const volatile void* address, std::size_t Uses::* kind,
          std::size_t Tally::* event = nullptr) {
    if (Tally* tally = active_tally()) {
        const auto place = reinterpret_cast<std::uintptr_t>(address);
        ++(tally->lines[place / line_bytes][place % line_bytes / word_bytes].*kind);
        follow(*tally, place / line_bytes, kind == &Uses::writes);
        if (event != nullptr) {
            ++(tally->*event);
        }
    }
}

Uses total(const Line& line) {
    Uses sum;
    for (const Uses& word : line) {
        sum = {sum.reads + word.reads, sum.writes + word.writes};
    }
    return sum;
}

// How often one core's write can take the memory from the other: once for each use over there.
std::size_t handovers(Uses one, Uses other) {
    return std::min(one.writes, other.reads + other.writes) +
           std::min(other.writes, one.reads + one.writes);
}

Json summary(const std::vector<Tally>& tallies) {
    std::size_t of_lines = 0;
    std::size_t of_words = 0;
    Tally sum;
    for (std::size_t first = 0; first < tallies.size(); ++first) {
        sum.atomic_updates += tallies[first].atomic_updates;
        sum.ordered_stores += tallies[first].ordered_stores;
        sum.locks += tallies[first].locks;
        sum.lines_taken += tallies[first].lines_taken;
        for (const Tally& second : std::span(tallies).subspan(first + 1)) {
            for (const auto& [number, line] : tallies[first].lines) {
                if (const auto other = second.lines.find(number); other != second.lines.end()) {
                    of_lines += handovers(total(line), total(other->second));
                    for (std::size_t word = 0; word < line.size(); ++word) {
                        of_words += handovers(line[word], other->second[word]);
                    }
                }
            }
        }
    }
    return Json::object({{"shared_line_writes", of_lines},
                         {"shared_word_writes", of_words},
                         {"lines_taken", sum.lines_taken},
                         {"atomic_updates", sum.atomic_updates},
                         {"ordered_stores", sum.ordered_stores},
                         {"locks", sum.locks}});
}

Json trace(const std::vector<int>& cpus, std::size_t workload) {
    std::vector<Tally> tallies(cpus.size());
    Rig rig(cpus);
    detail::run_on_each_core([&](std::size_t member) {
        own_tally = &tallies[member];
        own_tally->core_bit = static_cast<std::uint8_t>(1U << member);
    });
    rig.open_graded_case(workload, Random(1));
    rig.feed();
    tracing = true;
    rig.call();
    tracing = false;
    return summary(tallies);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the compiler's names
#define PERFLAB_ACCESS(prefix, bytes)                                       \
    void __tsan_##prefix##read##bytes(void* at) { note(at, &Uses::reads); } \
    void __tsan_##prefix##write##bytes(void* at) { note(at, &Uses::writes); }

#define PERFLAB_UPDATE(bits, T, name, builtin)                     \
    T __tsan_atomic##bits##_##name(volatile T* at, T value, int) { \
        note(at, &Uses::writes, &Tally::atomic_updates);           \
        return __atomic_##builtin(at, value, __ATOMIC_SEQ_CST);    \
    }

#define PERFLAB_COMPARE(bits, T, strength)                                                       \
    bool __tsan_atomic##bits##_compare_exchange_##strength(volatile T* at, T* old, T value, int, \
                                                           int) {                                \
        note(at, &Uses::writes, &Tally::atomic_updates);                                         \
        return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST,              \
                                           __ATOMIC_SEQ_CST);                                    \
    }

#define PERFLAB_WIDTH(bytes, bits, T)                                                          \
    PERFLAB_ACCESS(, bytes)                                                                    \
    PERFLAB_ACCESS(unaligned_, bytes)                                                          \
    T __tsan_atomic##bits##_load(const volatile T* at, int) {                                  \
        note(at, &Uses::reads);                                                                \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                          \
    }                                                                                          \
    void __tsan_atomic##bits##_store(volatile T* at, T value, int order) {                     \
        note(at, &Uses::writes, order == __ATOMIC_SEQ_CST ? &Tally::ordered_stores : nullptr); \
        __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                         \
    }                                                                                          \
    PERFLAB_UPDATE(bits, T, exchange, exchange_n)                                              \
    PERFLAB_UPDATE(bits, T, fetch_add, fetch_add)                                              \
    PERFLAB_UPDATE(bits, T, fetch_sub, fetch_sub)                                              \
    PERFLAB_UPDATE(bits, T, fetch_and, fetch_and)                                              \
    PERFLAB_UPDATE(bits, T, fetch_or, fetch_or)                                                \
    PERFLAB_UPDATE(bits, T, fetch_xor, fetch_xor)                                              \
    PERFLAB_COMPARE(bits, T, strong)                                                           \
    PERFLAB_COMPARE(bits, T, weak)

extern "C" {

PERFLAB_WIDTH(1, 8, std::uint8_t)
PERFLAB_WIDTH(2, 16, std::uint16_t)
PERFLAB_WIDTH(4, 32, std::uint32_t)
PERFLAB_WIDTH(8, 64, std::uint64_t)
PERFLAB_WIDTH(16, 128, __uint128_t)

void __tsan_read_range(void* at, std::size_t /*unused*/) { note(at, &Uses::reads); }
void __tsan_write_range(void* at, std::size_t /*unused*/) { note(at, &Uses::writes); }
void __tsan_atomic_thread_fence(int /*unused*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*unused*/) {}
void __tsan_vptr_update(void* /*unused*/, void* /*unused*/) {}
void __tsan_func_entry(void* /*unused*/) {}
void __tsan_func_exit() {}
void __tsan_init() {}

#define PERFLAB_LOCK(name, Lock)                  \
    int __real_##name(Lock* lock);                \
    int __wrap_##name(Lock* lock) {               \
        note(lock, &Uses::writes, &Tally::locks); \
        return __real_##name(lock);               \
    }

PERFLAB_LOCK(pthread_mutex_lock, pthread_mutex_t)
PERFLAB_LOCK(pthread_rwlock_rdlock, pthread_rwlock_t)
PERFLAB_LOCK(pthread_rwlock_wrlock, pthread_rwlock_t)
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

}  // namespace perflab

int main(int argc, char** argv) {
    if (argc != 4) {
        std::fputs("This program is started by ./perflab explain.\n", stderr);
        return EXIT_FAILURE;
    }
    perflab::write_report(argv[1],
                          perflab::trace(perflab::numbers_in<int>(argv[2]), std::stoull(argv[3])));
}
