#include "perflab/workload.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/two_cores.hpp"
#include "task.hpp"

namespace {

constexpr std::size_t timed_events = 320'000;
constexpr std::size_t most_events = 750'000;
constexpr std::size_t small_sizes = 12;
// Few, because each lap of a ring may be a wait for the other thread, which a busy machine makes
// long.
constexpr std::size_t most_laps = 256;
// At this edge size, ThreadSanitizer sees the largest ring reuse its slots.
constexpr std::size_t two_laps = 2 * largest_capacity + 1;

// Half of the cases take the largest ring that they go round twice, so that each capacity gets its
// turn. The others have a smaller one, or now and then one that they may never fill.
std::size_t choose_capacity(perflab::Case& test) {
    if (test.timed || test.size == two_laps) {
        return largest_capacity;
    }
    const std::size_t fitting = std::clamp<std::size_t>(test.size / 2, 4, largest_capacity);
    if (test.size > small_sizes && test.random.one_in(2)) {
        return std::bit_floor(fitting);
    }
    const bool roomy = test.size > small_sizes && test.random.one_in(4);
    const std::size_t least_shift = std::bit_width(test.size / most_laps);
    const std::size_t most_shift = std::bit_width(roomy ? largest_capacity : fitting) - 1;
    return std::size_t{1} << test.random.between(least_shift, most_shift);
}

Event choose_event(perflab::Case& test) {
    if (test.timed) {
        return test.random.next();
    }
    if (test.size <= small_sizes) {
        return test.random.between(1, 99);
    }
    // A queue might take 0, all ones or a top bit to mean an empty slot.
    return test.random.one_in(4) ? perflab::draw_value<Event>(test.random) : test.random.next();
}

Turn choose_turn(perflab::Case& test, std::uint32_t capacity) {
    if (test.timed) {
        const std::uint32_t frame = test.random.between(capacity / 2, capacity);
        return {frame, frame + 1};
    }
    const auto tries = [&] {
        if (test.random.one_in(2)) {
            return capacity + 1;
        }
        return test.random.one_in(2)
                   ? test.random.between(1, capacity)
                   : static_cast<std::uint32_t>(perflab::draw_length(test.random, 1, capacity));
    };
    return {tries(), tries()};
}

// What a right queue does with a turn, when it holds `held` events.
Turn play(Turn tried, std::uint32_t capacity, std::uint32_t& held) {
    const std::uint32_t pushes = std::min(tried.pushes, capacity - held);
    const std::uint32_t pops = std::min(tried.pops, held + pushes);
    held = held + pushes - pops;
    return {pushes, pops};
}

std::vector<Turn> choose_turns(perflab::Case& test, std::uint32_t capacity) {
    std::vector<Turn> turns;
    auto left = static_cast<std::uint32_t>(test.size);
    std::uint32_t held = 0;
    while (left > 0) {
        Turn& turn = turns.emplace_back(choose_turn(test, capacity));
        turn.pushes = std::min(turn.pushes, left);
        left -= play(turn, capacity, held).pushes;
    }
    turns.push_back({0, held + 1});
    return turns;
}

class TraceWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_events,
                .edge_sizes = {31, 100, two_laps},
                .small_sizes = small_sizes,
                .largest_size = most_events,
                .drawn_cases = 48,
                .long_lives = {5, 20},
                .long_calls = 150};
    }

    void setup(perflab::Case& test) override {
        given.capacity.assign(static_cast<std::uint32_t>(choose_capacity(test)));
    }

    void generate(perflab::Case& test) override {
        for (Event& event : given.events.resize(test.size)) {
            event = choose_event(test);
        }
        const bool runs_freely = !test.timed && test.size > 3 && test.random.one_in(2);
        given.tried.assign(runs_freely ? std::vector<Turn>{}
                                       : choose_turns(test, given.capacity[0]));
        given.succeeded.resize(std::max<std::size_t>(given.tried.size(), 1));
        given.popped.resize(test.timed ? 0 : test.size);
        given.checksum.resize(1);
    }

    void check() const override {
        given.tried.size() > 0 ? check_turns() : check_free_run();
        const std::span<const Event> events = given.events;
        perflab::expect_equal(answer.popped, events.first(given.popped.size()));
        const std::uint64_t checksum =
            std::accumulate(events.begin(), events.end(), std::uint64_t{0}, checksum_with);
        perflab::expect_equal(answer.checksum, {&checksum, 1});
    }

    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }

private:
    void check_turns() const {
        std::uint32_t held = 0;
        for (std::size_t turn = 0; turn < given.tried.size(); ++turn) {
            const std::uint32_t before = held;
            const Turn right = play(given.tried[turn], given.capacity[0], held);
            const Turn done = answer.succeeded[turn];
            const auto reject_if = [&](bool is_wrong, const std::string& reason) {
                if (is_wrong) {
                    perflab::reject(answer.succeeded, turn, reason);
                }
            };
            reject_if(done.pushes < right.pushes,
                      "try_push returned false with " + std::to_string(before + done.pushes) +
                          " of " + std::to_string(given.capacity[0]) + " places taken");
            reject_if(done.pushes > right.pushes, "try_push returned true on a full queue");
            reject_if(done.pops < right.pops,
                      "try_pop returned false, but the queue was not empty");
            reject_if(done.pops > right.pops, "try_pop returned true on an empty queue");
        }
    }

    void check_free_run() const {
        const Turn done = answer.succeeded[0];
        if (done.pushes != given.events.size() || done.pops != given.events.size()) {
            perflab::reject(answer.succeeded, 0,
                            "With both threads running at once, try_push returned false though "
                            "there was room, or try_pop though there was an event");
        }
    }
};

}  // namespace

PERFLAB_WORKLOAD(TraceWorkload)
