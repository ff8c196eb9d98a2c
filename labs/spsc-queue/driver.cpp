#include "perflab/driver.hpp"

#include <array>
#include <atomic>
#include <limits>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "buffers.hpp"
#include "perflab/extras/spin_wait.hpp"
#include "task.hpp"

namespace {

constexpr std::size_t producer = 0;

// How far one thread has got. This really does order the two threads, so a right queue's answers
// are certain on any processor. ThreadSanitizer is not shown it, and so reports a queue that does
// not order its own accesses.
class alignas(128) Progress {
public:
    [[gnu::no_sanitize("thread")]] void reach(std::size_t step) {
        step_.store(step, std::memory_order_release);
    }

    void finish() { reach(std::numeric_limits<std::size_t>::max()); }

    [[gnu::no_sanitize("thread")]] bool has_reached(std::size_t step) const {
        return step_.load(std::memory_order_acquire) >= step;
    }

    void wait_for(std::size_t step) const {
        perflab::wait_until([&] { return has_reached(step); });
    }

private:
    std::atomic<std::size_t> step_{0};
};

// A thread's own work: now and then it sends a cache line to a device, the game to the graphics
// card and the writer to the disk. These stores bypass the caches. A locked instruction must wait
// until they are complete, so it is expensive here even on a processor where it is cheap alone.
class DeviceBuffer {
public:
    void after_event(std::size_t number, Event event) {
        if (number % events_per_line != 0) {
            return;
        }
        Line& line = lines_[number / events_per_line % lines_.size()];
#ifdef __x86_64__
        for (std::size_t at = 0; at < line.size(); at += sizeof(__m128i) / sizeof(Event)) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(&line[at]),
                             _mm_set1_epi64x(static_cast<long long>(event)));
        }
#else
        line.fill(event);
#endif
    }

private:
    using Line = std::array<Event, 8>;
    static constexpr std::size_t events_per_line = 16;

    alignas(128) std::array<Line, 256> lines_{};
};

struct Threads {
    Progress producer;
    Progress consumer;
};

class TraceDriver : public perflab::Driver<Buffers> {
public:
    void prepare() override { queue_ = make_queue(io.capacity[0]); }

    void call() override {
        Threads threads;
        if (io.tried.size() > 0) {
            perflab::on_each_core([&](std::size_t thread) {
                thread == producer ? push_in_turns(threads) : pop_in_turns(threads);
            });
            return;
        }
        // Plain memory that only the queue hands over, like a text to which an event refers.
        std::vector<Event> details(io.events.size());
        perflab::on_each_core([&](std::size_t thread) {
            thread == producer ? push_freely(threads, details) : pop_freely(threads, details);
        });
    }

private:
    void push_in_turns(Threads& threads) {
        Queue& queue = *queue_;
        std::span<const Event> rest = io.events;
        for (std::size_t turn = 0; turn < io.tried.size(); ++turn) {
            const std::size_t tries = std::min<std::size_t>(io.tried[turn].pushes, rest.size());
            threads.consumer.wait_for(turn);
            std::uint32_t done = 0;
            while (done < tries && queue.try_push(rest[done])) {
                graphics_card_.after_event(done, rest[done]);
                ++done;
            }
            rest = rest.subspan(done);
            io.succeeded[turn].pushes = done;
            threads.producer.reach(turn + 1);
        }
    }

    void pop_in_turns(Threads& threads) {
        Queue& queue = *queue_;
        const std::span<Event> popped = io.popped;
        std::size_t kept = 0;
        std::uint64_t checksum = 0;
        for (std::size_t turn = 0; turn < io.tried.size(); ++turn) {
            const std::uint32_t tries = io.tried[turn].pops;
            threads.producer.wait_for(turn + 1);
            std::uint32_t done = 0;
            for (Event event = 0; done < tries && queue.try_pop(event); ++done) {
                checksum = checksum_with(checksum, event);
                disk_.after_event(done, event);
                if (kept < popped.size()) {
                    popped[kept++] = event;
                }
            }
            io.succeeded[turn].pops = done;
            threads.consumer.reach(turn + 1);
        }
        io.checksum[0] = checksum;
    }

    // A refusal is right only if the other side may not have reached `step` before the call. Any
    // other ends the run, so a queue that sticks needs no timeout.
    template <class Attempt>
    static bool succeeds(const Progress& other, std::size_t step, Attempt attempt) {
        if (!other.has_reached(step)) {
            if (attempt()) {
                return true;
            }
            other.wait_for(step);
        }
        return attempt();
    }

    void push_freely(Threads& threads, std::span<Event> details) {
        const std::size_t capacity = io.capacity[0];
        std::uint32_t done = 0;
        while (done < details.size()) {
            details[done] = io.events[done];
            if (!succeeds(threads.consumer, done < capacity ? 0 : done + 1 - capacity,
                          [&] { return queue_->try_push(io.events[done]); })) {
                break;
            }
            threads.producer.reach(++done);
        }
        io.succeeded[0].pushes = done;
        threads.producer.finish();
    }

    void pop_freely(Threads& threads, std::span<const Event> details) {
        std::uint32_t done = 0;
        std::uint64_t checksum = 0;
        while (done < details.size()) {
            if (!succeeds(threads.producer, done + 1,
                          [&] { return queue_->try_pop(io.popped[done]); })) {
                break;
            }
            checksum = checksum_with(checksum, details[done]);
            threads.consumer.reach(++done);
        }
        io.succeeded[0].pops = done;
        io.checksum[0] = checksum;
        threads.consumer.finish();
    }

    std::unique_ptr<Queue> queue_;
    DeviceBuffer graphics_card_;
    DeviceBuffer disk_;
};

}  // namespace

PERFLAB_DRIVER(TraceDriver)
