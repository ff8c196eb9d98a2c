#include "perflab/workload.hpp"

#include <bit>
#include <numeric>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_events = 1 << 19;
constexpr std::size_t timed_seeks = 60'000;
// The machine starts in 1970, and then its clock is set. That defeats a table of slices of time.
constexpr Time clock_jump = 1'800'000'000'000'000'000;

// Bursts within bursts: a pause that is eight times as long is half as common.
Time any_pause(perflab::Random& random, int scales) {
    const std::uint64_t bits = random.next();
    const int scale = std::countr_zero(bits | 1 << scales);
    return static_cast<Time>(bits >> (60 - 3 * scale));
}

// Bursts as in a timed trace, or else pauses of any length from none to the most that fits.
void draw_pauses(perflab::Case& test, std::span<Time> pauses) {
    perflab::Random& random = test.random;
    if (test.timed) {
        std::ranges::generate(pauses, [&] { return any_pause(random, 11); });
        if (!pauses.empty()) {
            pauses[pauses.size() / 8] = clock_jump;
        }
        return;
    }
    if (random.one_in(3)) {
        std::ranges::generate(pauses, [&] { return any_pause(random, 16); });
        return;
    }
    const Time most = (never - 1) / static_cast<Time>(pauses.size() + 1);
    const Time longest = random.one_in(4) ? 1 : perflab::draw_value<Time>(random, 0, most);
    perflab::fill_values<Time>(random, pauses, 0, longest);
    // One time may repeat for many nodes of any tree.
    if (random.one_in(2)) {
        const std::span rest = pauses.subspan(random.between(0, pauses.size()));
        std::ranges::fill(rest.first(perflab::draw_length(random, 0, rest.size())), 0);
    }
}

// Puts one long pause before the trace or inside it, so that it may end as late as it can.
void delay(perflab::Random& random, std::span<Time> events) {
    const Time most = never - 1 - events.back();
    const Time pause = random.one_in(2) ? most : perflab::draw_value<Time>(random, 0, most);
    for (Time& event : events.subspan(random.one_in(2) ? 0 : random.below(events.size()))) {
        event += pause;
    }
}

struct TimelineWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_events,
                .items = timed_seeks,
                .edge_sizes = {63, 64, 65, 71, 72, 73, 80, 81, 647, 648, 729, 4096},
                // Enough for over 2^16 nodes on a level above the leaves of a wide tree.
                .largest_size = 5'000'000,
                .drawn_cases = 48,
                .long_lives = {80}};
    }

    void setup(perflab::Case& test) override {
        const std::span<Time> events = given.events.resize(test.size);
        draw_pauses(test, events);
        std::partial_sum(events.begin(), events.end(), events.begin());
        if (!test.timed && !events.empty() && test.random.one_in(2)) {
            delay(test.random, events);
        }
    }

    void generate(perflab::Case& test) override {
        const std::size_t seeks = std::min<std::size_t>(3 * test.size + 4, 5000);
        for (Time& from : given.seeks.resize(test.timed ? timed_seeks : seeks)) {
            from = any_seek(test);
        }
        given.found.resize(given.seeks.size());
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input == &given.seeks) {
            return index;
        }
        return std::ranges::lower_bound(given.events, given.seeks[index]) - given.events.begin();
    }

    void check() const override {
        std::vector<Time> expected;
        for (const Time from : given.seeks) {
            const Time* found = std::ranges::lower_bound(given.events, from);
            expected.push_back(found == given.events.end() ? never : *found);
        }
        perflab::expect_equal(answer.found, expected);
    }

    // People look where something happened, so each pause is as likely as any other.
    Time any_seek(perflab::Case& test) const {
        if (test.size == 0 || (!test.timed && test.random.one_in(8))) {
            return perflab::draw_value<Time>(test.random, 0, never);
        }
        const std::size_t at = !test.timed && test.random.one_in(4)
                                   ? perflab::draw_value<std::size_t>(test.random, 0, test.size - 1)
                                   : test.random.below(test.size);
        const Time event = given.events[at];
        if (!test.timed && test.random.one_in(2)) {
            return event + test.random.below(2);
        }
        const std::uint64_t pause = event - (at == 0 ? 0 : given.events[at - 1]);
        return event - static_cast<Time>(test.random.next() % (pause + 1));
    }
};

}  // namespace

PERFLAB_WORKLOAD(TimelineWorkload)
