#include "perflab/driver.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "buffers.hpp"
#include "perflab/extras/spin_wait.hpp"
#include "task.hpp"

namespace {

// A count that one thread raises and the other waits for. Waiting is relaxed: if it synchronised
// the threads, it would hide a solution's data race from ThreadSanitizer.
class alignas(128) Signal {
public:
    void raise_to(std::size_t count) { count_.store(count, std::memory_order_release); }

    void await(std::size_t count) const {
        perflab::wait_until([&] { return count_.load(std::memory_order_relaxed) >= count; });
    }

    void synchronise() const { static_cast<void>(count_.load(std::memory_order_acquire)); }

private:
    std::atomic<std::size_t> count_{0};
};

struct Monitor {
    PacketLog& log;
    std::size_t most_packets;
    std::span<const Packet> read{};
    std::span<const Packet> first_read{};  // the first that was not empty
    std::uint32_t checksum = 0;

    // Reads the new packets before it asks for the totals, whose ordering might cover for theirs.
    Progress poll() {
        const std::span<const Packet> shown = log.packets();
        const std::size_t end = std::min(shown.size(), most_packets);
        std::uint32_t sum = 0;
        for (std::size_t place = read.size(); place < end; ++place) {
            sum += checksum_of(shown[place], static_cast<std::uint32_t>(place));
        }
        checksum += sum;
        read = shown.first(end);
        if (first_read.empty()) {
            first_read = read;
        }
        const Totals totals = log.totals();
        return {shown.size(), totals.bytes, totals.delay};
    }
};

Progress at_most(const Progress& seen, const Progress& limit) {
    return {std::min(seen.packets, limit.packets), std::min(seen.bytes, limit.bytes),
            std::min(seen.delay, limit.delay)};
}

void copy_what_fits(std::span<const Packet> packets,
                    perflab::Buffer<Packet, perflab::Role::output>& output) {
    output.keep_first(packets.size());
    std::ranges::copy(packets.first(output.size()), output.begin());
}

// The router's own work: it sends packets on in bursts of one cache line. Like a network driver, it
// writes them past the caches. A locked instruction must wait until such stores are complete, so it
// is expensive here even on a processor where it is cheap alone.
class TransmitRing {
public:
    static constexpr std::size_t burst = 16;

    void send(std::span<const Packet, burst> packets, std::size_t number) {
        Packet* const slot = slots_[number % slots_.size()].data();
#ifdef __x86_64__
        for (std::size_t at = 0; at < burst; at += sizeof(__m128i) / sizeof(Packet)) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(slot + at),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(&packets[at])));
        }
#else
        std::ranges::copy(packets, slot);
#endif
    }

private:
    alignas(128) std::array<std::array<Packet, burst>, 256> slots_{};
};

struct RouterDriver : perflab::Driver<Buffers> {
    std::unique_ptr<PacketLog> log;
    bool used = false;
    TransmitRing ring;

    void prepare() override { log = make_log(io.capacity[0]); }

    void call() override {
        if (used) {
            log->clear();
        }
        used = true;
        Signal polls_due;
        Signal polls_made;
        perflab::on_each_core([&](std::size_t thread) {
            if (thread == 0) {
                write(polls_due, polls_made);
            } else {
                watch(polls_due, polls_made);
            }
        });
    }

    void write(Signal& polls_due, const Signal& polls_made) {
        PacketLog& target = *log;
        constexpr std::size_t burst = TransmitRing::burst;
        const std::span<const Packet> packets = io.appended;
        std::size_t done = 0;
        for (std::size_t poll = 0; poll < io.polls.size(); ++poll) {
            for (const std::size_t end = io.polls[poll].packets; done != end;) {
                target.append(packets[done]);
                if (++done % burst == 0) {
                    ring.send(packets.first(done).last<burst>(), done / burst);
                }
            }
            polls_due.raise_to(poll + 1);
            if (io.waits[poll] != 0) {
                polls_made.await(poll + 1);
            }
        }
    }

    void watch(const Signal& polls_due, Signal& polls_made) {
        Monitor monitor{*log, io.appended.size()};
        // A timed answer is compared with the starter's, so it must not depend on the timing.
        const bool timed = io.final_log.size() < io.appended.size();
        for (std::size_t poll = 0; poll < io.polls.size(); ++poll) {
            const Progress due = io.polls[poll];
            polls_due.await(poll + 1);
            Progress seen = monitor.poll();
            // A relaxed signal may overtake the appends. Once synchronised, a log has no excuse.
            if (at_most(seen, due) != due) {
                polls_due.synchronise();
                seen = monitor.poll();
            }
            const bool is_last = poll + 1 == io.polls.size();
            io.seen[poll] = timed && !is_last ? at_most(seen, due) : seen;
            polls_made.raise_to(poll + 1);
        }
        io.checksum[0] = monitor.checksum;
        copy_what_fits(monitor.read, io.final_log);
        copy_what_fits(monitor.first_read, io.first_shown);
    }
};

}  // namespace

PERFLAB_DRIVER(RouterDriver)
