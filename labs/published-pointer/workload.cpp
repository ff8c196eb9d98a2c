#include "perflab/workload.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/two_cores.hpp"

namespace {

constexpr std::size_t timed_look_ups = 160'000;  // for each thread
constexpr std::size_t most_look_ups = 250'000;
constexpr std::uint32_t timed_batch = 20'000;
// Up to this size, an untimed case is a script of so many rounds. Only the longest holds a reader.
constexpr std::size_t longest_script = 16;
// Up to this size, it is so many overlaps of a look-up and a publish(). Beyond, it is look-ups.
constexpr std::size_t most_overlaps = 60;
constexpr std::size_t most_tables_in_traffic = 1500;
constexpr std::uint32_t delayed_count = 100;  // for each publisher
// More than may exist, so that no fixed delay before a delete is long enough.
constexpr std::uint32_t burst = most_tables + 4;

std::vector<Round> script(std::size_t length, perflab::Random& random) {
    std::vector<Round> rounds(length);
    for (Round& round : rounds) {
        const Pace pace = random.one_in(2) ? Pace::in_turns : Pace::free;
        round = {pace, random.below(2), random.below(4), random.below(3)};
    }
    if (length == longest_script) {
        const std::uint32_t one = random.below(2);
        // One reader is held in a table that it has used before, and the other in a new one.
        rounds[2] = {Pace::in_turns, one, 1, 1};
        rounds[3] = {Pace::held, one, burst, 1};
        rounds[7] = {Pace::in_turns, random.below(2), 1, 0};
        rounds[8] = {Pace::held, 1 - one, burst, 1};
        // A reader that has gone idle must neither stop the publisher nor let the tables pile up.
        rounds[11] = {Pace::in_turns, one, 1, 1};
        rounds[12] = {Pace::free, random.below(2), burst, 0};
    }
    return rounds;
}

// The threads swap roles. After each stretch comes a table that the reader cannot have seen yet.
std::vector<Round> traffic(std::size_t look_ups, std::uint32_t batch, perflab::Random& random) {
    const std::uint32_t one = random.below(2);
    const auto batches = static_cast<std::uint32_t>(std::max<std::size_t>(look_ups / 2 / batch, 1));
    const auto length = static_cast<std::uint32_t>(look_ups / 2 / batches);
    return {{Pace::free, one, batches - 1, length},
            {Pace::free, one, 1, 0},
            {Pace::free, 1 - one, batches - 1, length}};
}

// A reader that meets a publish() half done may take the old table for the new one, and keep it.
// So each overlap is followed by a look-up that has to use the new table.
std::vector<Round> overlaps(std::size_t count, perflab::Random& random) {
    std::vector<Round> rounds;
    while (rounds.size() < 2 * count) {
        const std::uint32_t one = random.below(2);
        // Short batches suit the forced interleavings, and long ones let free threads meet.
        const std::uint32_t batch =
            random.one_in(8) ? random.between(20, 600) : random.between(1, 3);
        rounds.push_back({Pace::free, one, random.between(1, 2), batch});
        rounds.push_back({Pace::free, one, 0, 1});
    }
    return rounds;
}

// Publishing all the time gives a narrow window many chances to be hit. Then both threads miss
// just as many tables as bring an 8-bit or a 16-bit count back to where it was.
std::vector<Round> traffic_and_pause(std::size_t look_ups, perflab::Random& random) {
    const std::size_t least = 1 + look_ups / most_tables_in_traffic;
    const std::size_t batch =
        random.one_in(2) ? least : perflab::draw_length(random, least, look_ups / 2);
    std::vector<Round> rounds = traffic(look_ups, static_cast<std::uint32_t>(batch), random);
    const std::uint32_t missed = look_ups < 1 << 16 ? 1 << 8 : 1 << 16;
    const std::uint32_t one = random.below(2);
    rounds.push_back({Pace::free, one, 0, 1});
    rounds.push_back({Pace::free, one, missed, 0});
    rounds.push_back({Pace::free, one, 0, 4});
    return rounds;
}

std::vector<Round> choose_rounds(perflab::Case& test) {
    if (test.timed) {
        return traffic(test.size, timed_batch, test.random);
    }
    if (test.size <= longest_script) {
        return script(test.size, test.random);
    }
    if (test.size <= most_overlaps) {
        return overlaps(test.size, test.random);
    }
    if (test.size == delayed_count) {
        return {{Pace::delayed, 0, delayed_count, 1}, {Pace::delayed, 1, delayed_count, 1}};
    }
    return traffic_and_pause(test.size, test.random);
}

void draw_keys(perflab::Case& test, std::span<std::uint32_t> keys) {
    if (!test.timed && test.size > longest_script && test.random.one_in(2)) {
        perflab::fill_values(test.random, keys);
        return;
    }
    const bool readable = !test.timed && test.size <= longest_script;
    for (std::uint32_t& key : keys) {
        key = test.random.below(readable ? 1000 : std::uint64_t{1} << 32);
    }
}

struct RouterWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_look_ups,
                .items = timed_look_ups * thread_count,
                .edge_sizes = {longest_script, most_overlaps, delayed_count},
                .one_right_answer = false,
                .small_sizes = 8,
                .largest_size = most_look_ups,
                .drawn_cases = 32,
                .long_lives = {5}};
    }

    void generate(perflab::Case& test) override {
        given.rounds.assign(choose_rounds(test));
        std::size_t look_ups = 0;
        std::size_t tables = 1;
        for (const Round& round : given.rounds) {
            look_ups += round.look_ups();
            tables += round.tables;
        }
        for (std::uint32_t& seed : given.seeds.resize(tables)) {
            seed = static_cast<std::uint32_t>(test.random.next()) | 1;
        }
        draw_keys(test, given.keys.resize(look_ups));
        given.first.resize(look_ups);
        given.second.resize(look_ups);
        given.alive.resize(tables);
        given.destroyed_in_use.resize(given.rounds.size());
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        const bool by_table = &wrong == &answer.alive;
        if (&input != &given.rounds) {
            const bool lines_up = by_table == (&input == &given.seeds);
            return lines_up ? std::optional(index) : std::nullopt;
        }
        for (std::size_t place = 0; const Round& round : given.rounds) {
            const std::size_t length = by_table ? round.tables : round.look_ups();
            if (index < length) {
                return place;
            }
            index -= length;
            ++place;
        }
        return std::nullopt;
    }

    void check() const override {
        if (answer.first.size() != given.first.size() ||
            answer.second.size() != given.second.size() ||
            answer.alive.size() != given.alive.size() ||
            answer.destroyed_in_use.size() != given.destroyed_in_use.size()) {
            perflab::reject("Some of the answers are missing");
        }
        check_lifetimes();
        check_routes(0);
        check_routes(1);
    }

    void check_lifetimes() const {
        for (std::size_t index = 0; index < given.rounds.size(); ++index) {
            if (answer.destroyed_in_use[index] != 0 && given.rounds[index].pace == Pace::delayed) {
                perflab::reject(
                    "A table was destroyed just as a look-up began to use it. If each side stores "
                    "and then loads what the other stores, only seq_cst keeps the load from "
                    "overtaking the store");
            }
            if (answer.destroyed_in_use[index] != 0) {
                perflab::reject("A table was destroyed while thread " +
                                std::to_string(1 - given.rounds[index].publisher) +
                                " was still inside its find(). That thread was held there while "
                                "the other published up to " +
                                std::to_string(given.rounds[index].tables) + " newer tables");
            }
        }
        const std::size_t last = given.alive.size() - 1;
        for (std::size_t index = 0; index < last; ++index) {
            if (answer.alive[index] > most_tables) {
                perflab::reject(answer.alive, index,
                                std::to_string(answer.alive[index]) +
                                    " tables existed when publish() returned, and the limit is " +
                                    std::to_string(most_tables));
            }
        }
        if (answer.alive[last] != 0) {
            perflab::reject(answer.alive, last, "Not every table was destroyed with the router");
        }
    }

    // The publisher knows which table is current. The reader may use any from the same round.
    void check_routes(std::size_t thread) const {
        std::size_t index = 0;
        std::size_t at_start = 0;
        std::size_t used = 0;
        for (const Round& round : given.rounds) {
            const std::size_t at_end = at_start + round.tables;
            const bool publishes = thread == round.publisher;
            const std::size_t end = index + round.look_ups();
            const bool publishes_first = round.pace == Pace::held || round.pace == Pace::delayed;
            for (std::size_t own = publishes_first ? at_end : at_start; index < end;
                 own = std::min(own + 1, at_end)) {
                for (std::uint32_t count = 0; count < round.batch; ++count) {
                    used = check_route(thread, index++, std::max(used, publishes ? own : at_start),
                                       publishes ? own : at_end);
                }
            }
            at_start = at_end;
        }
    }

    // Returns the version that answered.
    std::size_t check_route(std::size_t thread, std::size_t index, std::size_t oldest,
                            std::size_t newest) const {
        const auto& found = thread == 0 ? answer.first : answer.second;
        const Route route = found[index];
        // A route holds only the low 16 bits, so this is the nearest version that has them.
        const auto ahead = static_cast<std::int16_t>(route.version - oldest);
        const std::size_t version = oldest + ahead;
        if (ahead < 0) {
            perflab::reject(found, index,
                            "This look-up used version " + std::to_string(route.version) +
                                ", but version " + std::to_string(oldest % (1 << 16)) +
                                " had been published before it");
        }
        if (version > newest) {
            perflab::reject(found, index, "No table of this version had been published yet");
        }
        const std::uint32_t seed = given.seeds[version];
        const std::uint16_t server = server_of(seed, bucket_of(seed, given.keys[index]));
        if (route.server != server) {
            perflab::reject(found, index,
                            "The table that was published as number " + std::to_string(version) +
                                " sends this key to server " + std::to_string(server));
        }
        return version;
    }

    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }
};

}  // namespace

PERFLAB_WORKLOAD(RouterWorkload)
