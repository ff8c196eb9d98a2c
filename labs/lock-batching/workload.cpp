#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/two_cores.hpp"

namespace {

// A case's size is the number of steps that each thread takes.
constexpr std::size_t timed_steps = 200;
constexpr std::uint32_t timed_batch = 800;  // on average
constexpr std::size_t timed_steps_per_snapshot = 16;
constexpr std::size_t most_steps = 70'000;
constexpr std::size_t most_samples = 400'000;  // for each thread
// Enough equal samples in one batch to overflow a 16-bit counter in each of 16 lanes.
constexpr std::size_t longest_flood = 1'100'000;
// Few, because each turn is a wait for the other thread, which a busy machine makes long.
constexpr std::size_t most_turns = 300;

Pace choose_pace(perflab::Case& test) {
    constexpr std::array paces{Pace::free, Pace::free, Pace::turns, Pace::unordered_turns};
    return test.size > most_turns ? Pace::free : perflab::pick(test.random, paces);
}

std::uint32_t timed_sample(perflab::Random& random) {
    const std::uint64_t bits = random.next();
    return 1 + static_cast<std::uint32_t>(bits >> 50 >> (bits & 7));
}

// Half of the time, every bit width is as likely as any other, so that all buckets are in use.
void draw_samples(perflab::Random& random, std::span<std::uint32_t> samples) {
    if (random.one_in(2)) {
        perflab::fill_values(random, samples);
        return;
    }
    const std::uint64_t least_shift = samples.size() < 4 ? 24 : 0;
    for (std::uint32_t& sample : samples) {
        const std::uint64_t bits = random.next();
        sample = static_cast<std::uint32_t>(bits >> 32 >> std::max(bits % 33, least_shift));
    }
}

// The summary of one thread's first samples, which can only grow.
class Prefix {
public:
    explicit Prefix(std::span<const std::uint32_t> samples) : samples_(samples) {}

    std::size_t size() const { return summary_.count; }

    const Summary& extend_to(std::size_t count) {
        for (const std::uint32_t sample : samples_.first(count).subspan(size())) {
            ++summary_.buckets[bucket_of(sample)];
            summary_.total += sample;
        }
        summary_.count = count;
        return summary_;
    }

private:
    std::span<const std::uint32_t> samples_;
    Summary summary_;
};

Summary combined(Summary a, const Summary& b) {
    for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
        a.buckets[bucket] += b.buckets[bucket];
    }
    return {a.buckets, a.count + b.count, a.total + b.total};
}

class MonitorWorkload : public perflab::Workload<Buffers> {
public:
    // How much of the other thread's work a snapshot holds is up to the timing, so check() has to
    // see every answer.
    perflab::Plan plan() const override {
        return {.timed_size = timed_steps,
                .items = 2 * timed_steps * timed_batch,
                .one_right_answer = false,
                .small_sizes = 8,
                .largest_size = most_steps,
                .drawn_cases = 40,
                .long_lives = {4},
                .size_name = "steps"};
    }

    void generate(perflab::Case& test) override {
        test.timed ? draw_timed_steps(test) : draw_steps(test);
        for (const std::size_t thread : {0, 1}) {
            given.snapshots[thread].resize(std::ranges::count_if(
                given.steps[thread], [](Step step) { return step.snapshot != 0; }));
        }
        given.last.resize(1);
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (&wrong == &answer.last || &input == &given.pace) {
            return std::nullopt;
        }
        const auto& steps = given.steps[&wrong == &answer.snapshots[0] ? 0 : 1];
        std::size_t step = 0;
        while (step < steps.size() && (!steps[step].snapshot || index-- > 0)) {
            ++step;
        }
        for (const std::size_t thread : {0, 1}) {
            if (&input == &given.samples[thread]) {
                std::size_t start = 0;
                for (const Step earlier : std::span(given.steps[thread]).first(step)) {
                    start += earlier.samples;
                }
                return start < input.size() ? std::optional(start) : std::nullopt;
            }
        }
        return step;
    }

    void check() const override {
        const Summary first = check_snapshots(0);
        const Summary second = check_snapshots(1);
        perflab::expect_equal(answer.last, std::array{combined(first, second)});
    }

    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }

private:
    // Samples come in bursts, which the threads share. Since both start at once, a thread that
    // counts under the lock always makes the other wait. The shares differ, so that two short
    // merges seldom collide.
    void draw_timed_steps(perflab::Case& test) {
        given.pace.assign(Pace::in_step);
        const std::array steps{given.steps[0].resize(test.size), given.steps[1].resize(test.size)};
        std::array<std::size_t, 2> samples{};
        for (std::size_t index = 0; index < test.size; ++index) {
            const std::uint32_t one = test.random.between(timed_batch / 2, timed_batch * 3 / 2);
            const std::array shares{one, 2 * timed_batch - one};
            for (const std::size_t thread : {0, 1}) {
                steps[thread][index] = {shares[thread],
                                        (index + 1) % timed_steps_per_snapshot == 0};
                samples[thread] += shares[thread];
            }
        }
        for (const std::size_t thread : {0, 1}) {
            std::ranges::generate(given.samples[thread].resize(samples[thread]),
                                  [&] { return timed_sample(test.random); });
        }
    }

    // One batch of one thread may be a flood: a run of equal samples, with a length of its own.
    void draw_steps(perflab::Case& test) {
        perflab::Random& random = test.random;
        const auto longest = static_cast<std::uint32_t>(
            test.dimension("longest batch", 0, most_samples / (test.size + 1)));
        const auto flood =
            static_cast<std::uint32_t>(test.dimension("equal samples", 0, longest_flood));
        const std::size_t flooded_thread = random.below(2);
        given.pace.assign(choose_pace(test));
        for (const std::size_t thread : {0, 1}) {
            const std::uint32_t shortest = random.one_in(4) ? longest : 0;
            const std::size_t snapshot_odds = random.one_in(4)
                                                  ? perflab::draw_length(random, 1, test.size)
                                                  : random.between(1, 3);
            const bool floods = thread == flooded_thread && flood > 0 && test.size > 0;
            const std::size_t flood_step = floods ? random.below(test.size) : test.size;
            std::size_t flood_start = 0;
            std::size_t count = 0;
            for (std::size_t index = 0; Step& step : given.steps[thread].resize(test.size)) {
                step = {random.between(shortest, longest), random.one_in(snapshot_odds)};
                if (index++ == flood_step) {
                    flood_start = count;
                    step.samples = flood;
                }
                count += step.samples;
            }
            const std::span<std::uint32_t> samples = given.samples[thread].resize(count);
            const std::size_t flood_end = floods ? flood_start + flood : 0;
            draw_samples(random, samples.first(flood_start));
            std::fill(samples.begin() + flood_start, samples.begin() + flood_end,
                      perflab::draw_value<std::uint32_t>(random));
            draw_samples(random, samples.subspan(flood_end));
        }
    }

    // A snapshot holds all of its own thread's samples so far. Its count then tells how many of the
    // other's it holds, which fixes every figure in it. Returns the summary of all of the thread's.
    Summary check_snapshots(std::size_t thread) const {
        const auto& snapshots = answer.snapshots[thread];
        if (snapshots.size() != given.snapshots[thread].size()) {
            perflab::reject("Some snapshots are missing");
        }
        std::vector<std::size_t> other_after{0};  // its samples after 0, 1, 2... steps
        for (const Step step : given.steps[1 - thread]) {
            other_after.push_back(other_after.back() + step.samples);
        }
        Prefix own(given.samples[thread]);
        Prefix other(given.samples[1 - thread]);
        std::size_t added = 0;
        for (std::size_t index = 0; const Step step : given.steps[thread]) {
            added += step.samples;
            if (!step.snapshot) {
                continue;
            }
            const auto [found, other_steps] = snapshots[index];
            const auto require = [&](bool holds, const char* reason, const auto& figure) {
                using perflab::to_text;
                if (!holds) {
                    perflab::reject(snapshots, index, reason + to_text(figure));
                }
            };
            const std::size_t returned =
                added + other_after[std::min<std::size_t>(other_steps, other_after.size() - 1)];
            require(found.count >= returned,
                    "It misses samples whose add() had returned: the count should be at least ",
                    returned);
            require(found.count >= added + other.size(),
                    "It has lost samples since the last one: the count should be at least ",
                    added + other.size());
            require(found.count <= added + other_after.back(),
                    "It has too many samples: the count should be at most ",
                    added + other_after.back());
            const Summary expected =
                combined(own.extend_to(added), other.extend_to(found.count - added));
            require(found.buckets == expected.buckets && found.total == expected.total,
                    "Its figures do not describe the same samples: with that count it should be ",
                    expected);
            ++index;
        }
        return own.extend_to(added);
    }
};

}  // namespace

PERFLAB_WORKLOAD(MonitorWorkload)
