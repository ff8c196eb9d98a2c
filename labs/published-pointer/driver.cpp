#include "perflab/driver.hpp"

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <chrono>
#include <span>
#include <utility>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "buffers.hpp"
#include "perflab/extras/spin_wait.hpp"
#include "task.hpp"

namespace {

// Within a round the driver must order nothing, or it would hide races from ThreadSanitizer.
constexpr auto relaxed = std::memory_order_relaxed;

// A publish() may wait for the held reader, so the hold ends if one takes this long.
constexpr std::chrono::milliseconds patience{10};

using perflab::wait_until;

// A free-running look-up touches none of this, and none of it shares a line with the solution.
struct alignas(128) Ledger {
    std::atomic<std::uint32_t> alive;
    std::atomic<const Table*> held;
    // These start each round at zero.
    std::atomic<std::uint32_t> destroyed_in_use;
    std::atomic<std::uint32_t> publishes_begun;
    std::atomic<std::uint32_t> publishes_ended;
    std::atomic<std::uint32_t> batches_read;
    std::atomic<bool> hold_begun;
} ledger;

// By version, the address of a table that has been destroyed.
alignas(128) std::array<std::atomic<const Table*>, 1 << 16> destroyed;

// If not zero, this thread's look-up is to be held for so many publications.
thread_local std::uint32_t hold_for = 0;
// If not zero, it lingers until the round's publication of this number has ended.
thread_local std::uint32_t linger_for = 0;

[[gnu::noinline]] Route hold(const Table* table, Route route) {
    using Clock = std::chrono::steady_clock;
    const std::uint32_t publishes = std::exchange(hold_for, 0);
    ledger.held.store(table, relaxed);
    ledger.hold_begun.store(true, relaxed);
    for (std::uint32_t next = 1; next <= publishes; ++next) {
        // Only time inside publish() counts, so a publisher that is slow to start is waited for.
        wait_until([&] { return ledger.publishes_begun.load(relaxed) >= next; });
        const auto deadline = Clock::now() + patience;
        const auto ended = [&] { return ledger.publishes_ended.load(relaxed) >= next; };
        wait_until([&] { return ended() || Clock::now() > deadline; });
        if (!ended()) {
            break;
        }
    }
    ledger.held.store(nullptr, relaxed);
    return route;
}

void await_publication(std::uint32_t number, std::uint32_t most_looks) {
    while (most_looks > 0 && ledger.publishes_ended.load(relaxed) < number) {
        --most_looks;
    }
}

// Gives a publish() a few microseconds to destroy the table. The reader has to look for itself:
// anything that it told the publisher would queue behind the very store that is late.
[[gnu::noinline]] Route linger(const Table* table, Route route) {
    await_publication(linger_for, 10'000);
    if (destroyed[route.version].load(relaxed) == table) {
        ledger.destroyed_in_use.fetch_add(1, relaxed);
    }
    return route;
}

// Each of these stores goes out to memory before the next may leave the core. The solution's stores
// queue behind them, while its loads go ahead, unless it has asked for sequential consistency.
void delay_the_next_stores() {
#ifdef __x86_64__
    alignas(128) thread_local std::array<std::array<int, 32>, 8> lines;
    for (auto& line : lines) {
        _mm_stream_si32(line.data(), 1);
        _mm_sfence();
    }
#endif
}

// A thread's own work: for each burst of requests, it sends a cache line to the network card. These
// stores bypass the caches. A locked instruction must wait until they are complete, so it is
// expensive here even on a processor where it is cheap alone.
class TransmitRing {
public:
    void after_request(std::size_t count, std::uint32_t key) {
        if (count % burst != 0) {
            return;
        }
        Line& line = lines_[count / burst % lines_.size()];
#ifdef __x86_64__
        for (std::size_t at = 0; at < line.size(); at += sizeof(__m128i) / sizeof(key)) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(&line[at]),
                             _mm_set1_epi32(static_cast<int>(key)));
        }
#else
        line.fill(key);
#endif
    }

private:
    using Line = std::array<std::uint32_t, 16>;
    static constexpr std::size_t burst = 16;

    alignas(128) std::array<Line, 256> lines_{};
};

struct RouterDriver : perflab::Driver<Buffers> {
    std::unique_ptr<Router> router;
    // Where the current round starts.
    std::size_t first_key = 0;
    std::size_t first_version = 0;
    std::array<TransmitRing, thread_count> rings;

    std::unique_ptr<const Table> make_table(std::size_t version) const {
        return std::make_unique<const Table>(static_cast<std::uint16_t>(version),
                                             io.seeds[version]);
    }

    void look_up(std::size_t thread, const Round& round, std::size_t batch) {
        const std::size_t start = first_key + batch * round.batch;
        Route* found = (thread == 0 ? io.first : io.second).data() + start;
        Router& shared = *router;
        TransmitRing& ring = rings[thread];
        std::size_t done = 0;
        for (const std::uint32_t key : std::span(io.keys).subspan(start, round.batch)) {
            found[done++] = shared.look_up(thread, key);
            ring.after_request(done, key);
        }
    }

    void publish(std::size_t thread, std::uint32_t number, bool delayed = false) {
        auto table = make_table(first_version + number);
        ledger.publishes_begun.store(number, relaxed);
        if (delayed) {
            delay_the_next_stores();
        }
        router->publish(thread, std::move(table));
        io.alive[first_version + number - 1] = ledger.alive.load(relaxed);
        ledger.publishes_ended.store(number, relaxed);
    }

    void run_publisher(std::size_t thread, const Round& round) {
        if (round.pace == Pace::held) {
            wait_until([] { return ledger.hold_begun.load(relaxed); });
            for (std::uint32_t number = 1; number <= round.tables; ++number) {
                publish(thread, number);
            }
            look_up(thread, round, 0);
            return;
        }
        look_up(thread, round, 0);
        for (std::uint32_t number = 1; number <= round.tables; ++number) {
            if (round.pace == Pace::in_turns) {
                wait_until([&] { return ledger.batches_read.load(relaxed) >= number; });
            }
            publish(thread, number);
            look_up(thread, round, number);
        }
    }

    void run_reader(std::size_t thread, const Round& round) {
        if (round.pace == Pace::held) {
            hold_for = round.tables;
            look_up(thread, round, 0);
            hold_for = 0;
            ledger.hold_begun.store(true, relaxed);  // in case the solution never called find()
            return;
        }
        for (std::uint32_t batch = 0; batch <= round.tables; ++batch) {
            if (round.pace == Pace::in_turns) {
                wait_until([&] { return ledger.publishes_ended.load(relaxed) >= batch; });
            }
            look_up(thread, round, batch);
            ledger.batches_read.store(batch + 1, relaxed);
        }
    }

    // Its own look-ups come last, because one might keep alive the table that the reader is after.
    void run_delayed_publisher(std::size_t thread, const Round& round) {
        for (std::uint32_t number = 1; number <= round.tables; ++number) {
            wait_until([&] { return ledger.batches_read.load(relaxed) >= number; });
            publish(thread, number, number % 2 == 0);
        }
        for (std::uint32_t batch = 0; batch <= round.tables; ++batch) {
            look_up(thread, round, batch);
        }
    }

    // Each look-up meets a table that is new to it, just as that table is being replaced. The two
    // sides take turns to be the one whose stores are late.
    void run_delayed_reader(std::size_t thread, const Round& round) {
        for (std::uint32_t number = 1; number <= round.tables; ++number) {
            linger_for = number;
            ledger.batches_read.store(number, relaxed);
            if (number % 2 == 0) {
                wait_until([&] { return ledger.publishes_begun.load(relaxed) >= number; });
                // The right moment depends on the machine, so each turn starts a little later.
                await_publication(number, 16 * number);
            } else {
                delay_the_next_stores();
            }
            look_up(thread, round, number - 1);
            wait_until([&] { return ledger.publishes_ended.load(relaxed) >= number; });
        }
        linger_for = 0;
        look_up(thread, round, round.tables);
    }

    void call() override {
        first_key = 0;
        first_version = 0;
        router = make_router(make_table(0));
        for (std::size_t index = 0; const Round& round : io.rounds) {
            ledger.publishes_begun.store(0, relaxed);
            ledger.publishes_ended.store(0, relaxed);
            ledger.batches_read.store(0, relaxed);
            ledger.hold_begun.store(false, relaxed);
            perflab::on_each_core([&](std::size_t thread) {
                const bool delayed = round.pace == Pace::delayed;
                if (thread == round.publisher) {
                    delayed ? run_delayed_publisher(thread, round) : run_publisher(thread, round);
                } else {
                    delayed ? run_delayed_reader(thread, round) : run_reader(thread, round);
                }
            });
            io.destroyed_in_use[index++] = ledger.destroyed_in_use.exchange(0, relaxed);
            first_key += round.look_ups();
            first_version += round.tables;
        }
        router.reset();
        io.alive[first_version] = ledger.alive.load(relaxed);
    }
};

}  // namespace

Table::Table(std::uint16_t version, std::uint32_t seed) : version_(version), seed_(seed) {
    for (std::uint32_t bucket = 0; bucket < servers_.size(); ++bucket) {
        servers_[bucket] = server_of(seed, bucket);
    }
    destroyed[version].store(nullptr, relaxed);
    ledger.alive.fetch_add(1, relaxed);
}

Table::~Table() {
    if (ledger.held.load(relaxed) == this) {
        ledger.destroyed_in_use.store(1, relaxed);
    }
    destroyed[version_].store(this, relaxed);
    ledger.alive.fetch_sub(1, relaxed);
}

Route Table::find(std::uint32_t key) const {
    // Reading before the hold turns an early delete into a plain report, instead of a crash.
    const Route route{version_, servers_[bucket_of(seed_, key)]};
    if (hold_for != 0) {
        return hold(this, route);
    }
    return linger_for == 0 ? route : linger(this, route);
}

PERFLAB_DRIVER(RouterDriver)

#ifdef __SANITIZE_THREAD__
// This build calls a hook for each atomic operation, and the driver replaces up to two. They are
// weak because `explain` has hooks of its own.

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names

// A held reader stops early if it is about to store a pointer. A table that it has loaded is not
// protected yet, and chance alone would hardly ever put a whole publish() into that gap.
extern "C" [[gnu::weak]] void __tsan_atomic64_store(volatile std::uint64_t* word,
                                                    std::uint64_t value, int order) {
    using Store = void (*)(volatile std::uint64_t*, std::uint64_t, int);
    thread_local const auto store =
        reinterpret_cast<Store>(dlsym(RTLD_NEXT, "__tsan_atomic64_store"));
    if (hold_for != 0) {
        hold(nullptr, {});
    }
    store(word, value, order);
}

#if _GLIBCXX_RELEASE == 12
// In GCC 12.2, atomic<shared_ptr>::load() clears the lock bit in its pointer with a relaxed
// subtraction, and ThreadSanitizer blames the solution for a race. This makes that one step a
// release.
extern "C" [[gnu::weak]] std::uint64_t __tsan_atomic64_fetch_sub(volatile std::uint64_t* word,
                                                                 std::uint64_t amount, int order) {
    const std::uint64_t value = __atomic_load_n(word, __ATOMIC_RELAXED);
    const bool locked_pointer = value % 2 == 1 && value >> 32 != 0;  // and no count
    const bool unlocks = locked_pointer && amount == 1 && order == __ATOMIC_RELAXED;
    return __atomic_fetch_add(word, -amount, unlocks ? __ATOMIC_RELEASE : order);
}
#endif
// NOLINTEND(bugprone-reserved-identifier)
#endif
