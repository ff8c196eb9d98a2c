#include "perflab/workload.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/two_cores.hpp"

namespace {

constexpr std::size_t timed_packets = 600'000;
constexpr std::size_t most_packets = 1'750'000;
constexpr std::size_t always_filled = 1'400'000;  // a longer log is filled in every call
constexpr std::size_t timed_gap = 20'000;         // the mean number of packets between two polls
constexpr std::size_t small_sizes = 12;
constexpr std::size_t most_read_again = 64;

std::string in_words(const Progress& progress) {
    return "a length of " + std::to_string(progress.packets) + ", " +
           std::to_string(progress.bytes) + " bytes and a delay of " +
           std::to_string(progress.delay);
}

// The log is often filled to its capacity, and otherwise differs in length from call to call.
std::size_t choose_count(perflab::Case& test) {
    if (test.timed || test.size > always_filled || !test.random.one_in(test.growing() ? 4 : 2)) {
        return test.size;
    }
    return perflab::draw_length(test.random, 0, test.size);
}

// A solution may add up the whole log in every poll, so a long one gets only about a hundred.
std::size_t choose_longest_gap(perflab::Random& random, std::size_t count) {
    const std::size_t least = 2 + std::min(count * count / 2'000'000, count / 50);
    return random.one_in(2) ? least : perflab::draw_length(random, least, count);
}

void draw_packets(perflab::Case& test, std::span<Packet> packets) {
    if (test.size <= small_sizes) {
        for (Packet& packet : packets) {
            packet = {static_cast<std::uint16_t>(test.random.below(100)),
                      static_cast<std::uint16_t>(test.random.below(10))};
        }
    } else if (test.timed || test.random.one_in(2)) {
        perflab::fill_bits(test.random, packets);
    } else {
        // As whole words, so that there are packets of all zeros and of all ones.
        std::vector<std::uint32_t> words(packets.size());
        perflab::fill_values<std::uint32_t>(test.random, words);
        std::ranges::transform(words, packets.begin(),
                               [](std::uint32_t word) { return std::bit_cast<Packet>(word); });
    }
}

// Whether the sum of one member over `packets`, from `start`, is ever exactly `sum`.
bool passes_through(std::span<const Packet> packets, std::uint16_t Packet::* member,
                    std::uint64_t start, std::uint64_t sum) {
    for (auto packet = packets.begin(); packet != packets.end() && start < sum; ++packet) {
        start += (*packet).*member;
    }
    return start == sum;
}

struct RouterWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_packets,
                .edge_sizes = {64, 65},
                .small_sizes = small_sizes,
                .largest_size = most_packets,
                .drawn_cases = 40,
                .long_lives = {20}};
    }

    void setup(perflab::Case& test) override {
        given.capacity.assign(static_cast<std::uint32_t>(test.size + test.random.below(2)));
    }

    void generate(perflab::Case& test) override {
        const std::size_t count = choose_count(test);
        draw_packets(test, given.appended.resize(count));
        plan_polls(test, count);
        given.seen.resize(given.polls.size());
        given.final_log.resize(test.timed ? 0 : count);
        given.first_shown.resize(test.timed ? 0 : most_read_again);
        given.checksum.resize(1);
    }

    void plan_polls(perflab::Case& test, std::size_t count) {
        const std::size_t longest_gap =
            test.timed ? 2 * timed_gap : choose_longest_gap(test.random, count);
        std::vector<Progress> polls;
        Progress done{};
        do {
            const std::size_t end =
                std::min<std::size_t>(done.packets + test.random.below(longest_gap + 1), count);
            for (; done.packets < end; ++done.packets) {
                done.bytes += given.appended[done.packets].bytes;
                done.delay += given.appended[done.packets].delay;
            }
            polls.push_back(done);
        } while (done.packets < count);
        given.polls.assign(polls);

        // The writer waits for about a dozen polls, or for about one. It runs freely past the
        // others, so that they fall in the middle of an append.
        const std::size_t stops = !test.timed && test.random.one_in(2) ? 12 : 1;
        for (std::uint8_t& waits : given.waits.resize(polls.size())) {
            waits = !test.timed && test.random.below(polls.size()) < stops;
        }
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (&wrong != &answer.seen) {
            return &input == &given.appended ? std::optional(index) : std::nullopt;
        }
        if (&input == &given.appended) {
            const std::size_t due = given.polls[index].packets;
            return due > 0 ? std::optional(due - 1) : std::nullopt;
        }
        return &input == &given.capacity ? std::nullopt : std::optional(index);
    }

    // Each figure must be one that the log had at some time between the poll's falling due and the
    // writer's next stop.
    void check_polls() const {
        if (answer.seen.size() != given.polls.size()) {
            perflab::reject("Some polls are missing");
        }
        for (std::size_t poll = 0, stop = 0; poll < given.polls.size(); ++poll) {
            while (stop < poll || (given.waits[stop] == 0 && stop + 1 < given.polls.size())) {
                ++stop;
            }
            const Progress due = given.polls[poll];
            const Progress seen = answer.seen[poll];
            const auto later = std::span<const Packet>(given.appended)
                                   .first(given.polls[stop].packets)
                                   .subspan(due.packets);
            if (seen.packets < due.packets || seen.packets > due.packets + later.size() ||
                !passes_through(later, &Packet::bytes, due.bytes, seen.bytes) ||
                !passes_through(later, &Packet::delay, due.delay, seen.delay)) {
                perflab::reject(answer.seen, poll,
                                "The appends since make_log() or clear() make " + in_words(due) +
                                    ", but the monitor saw " + in_words(seen) +
                                    (later.empty() ? "" : ", which no later append explains"));
            }
        }
    }

    void check() const override {
        check_polls();
        perflab::expect_equal(answer.final_log, given.appended);
        const std::span<const Packet> appended = given.appended;
        perflab::expect_equal(answer.first_shown,
                              appended.first(std::min(answer.first_shown.size(), appended.size())));

        std::uint32_t checksum = 0;
        for (std::uint32_t place = 0; const Packet& packet : given.appended) {
            checksum += checksum_of(packet, place++);
        }
        if (answer.checksum.size() != 1 || answer.checksum[0] != checksum) {
            perflab::reject("The log showed a packet before it was written, or took one back");
        }
    }

    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }
};

}  // namespace

PERFLAB_WORKLOAD(RouterWorkload)
