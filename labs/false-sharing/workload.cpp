#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <string>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_requests = 500'000;  // for each thread
constexpr std::uint32_t timed_handover_odds = 2000;
constexpr std::uint32_t timed_bytes = 1500;
// Longer cases are one round, because each round is a wait for the other thread.
constexpr std::size_t most_steps_in_short_rounds = 600;
// Sorting a longer round would take most of the checks' time.
constexpr std::size_t most_steps_to_sort = 5000;

// How long two threads take over counters that lie this many apart.
double time_counting(std::size_t distance) {
    alignas(256) static std::array<std::atomic<std::uint64_t>, 64> counters;
    return perflab::time_on_each_core([&](std::size_t thread) {
        for (int count = 0; count < 100'000; ++count) {
            counters[thread * distance].fetch_add(1 + counters[thread * distance + 1].load());
        }
    });
}

// It stops at the top, or a count that went below zero would cancel the bytes collected twice.
void add(Traffic& traffic, const Traffic& more) {
    const std::uint64_t room = std::numeric_limits<std::uint64_t>::max() - traffic.bytes;
    traffic = {traffic.bytes + std::min(more.bytes, room), std::max(traffic.largest, more.largest)};
}

// What one thread has counted and collected for one worker, in one round.
struct Account {
    Traffic counted{};
    Traffic collected{};
};

// One thread's part in a round.
struct Part {
    std::span<const Step> steps;
    std::span<const Traffic> returned;
};

std::size_t collections_in(std::span<const Step> steps) {
    return static_cast<std::size_t>(std::ranges::count(steps, true, &Step::collects));
}

// Calls `after_collecting` with the place of each of the worker's collections, and the account
// up to there.
template <class Visitor>
Account replay(const Part& part, std::size_t worker, Visitor after_collecting) {
    Account account;
    for (std::size_t index = 0; const Step step : part.steps) {
        if (step.worker == worker && step.collects) {
            add(account.collected, part.returned[index]);
            after_collecting(index, account);
        } else if (step.worker == worker) {
            add(account.counted, {step.bytes, step.bytes});
        }
        index += step.collects;
    }
    return account;
}

// Whether each `largest` that was collected can be matched with a request of its own.
bool each_largest_is_a_request(const std::array<Part, 2>& parts, std::size_t worker,
                               const Traffic& left) {
    std::vector<std::uint64_t> requests;
    std::vector<std::uint64_t> reported{left.largest};
    for (const Part& part : parts) {
        for (const Step step : part.steps) {
            if (step.worker == worker && !step.collects) {
                requests.push_back(step.bytes);
            }
        }
        replay(part, worker, [&](std::size_t index, const Account& /*so_far*/) {
            reported.push_back(part.returned[index].largest);
        });
    }
    std::erase(reported, 0);
    std::ranges::sort(requests);
    std::ranges::sort(reported);
    return std::ranges::includes(requests, reported);
}

struct ServerWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_requests,
                .items = timed_requests * worker_count,
                .small_sizes = 12,
                .largest_size = timed_requests * 5 / 4,
                .drawn_cases = 32,
                .long_lives = {30},
                .size_name = "steps"};
    }

    void generate(perflab::Case& test) override {
        test.timed ? draw_requests(test) : draw_rounds(test);
    }

    void draw_requests(perflab::Case& test) {
        for (std::uint32_t thread = 0; auto* requests : {&given.first, &given.second}) {
            for (Request& request : requests->resize(test.size)) {
                request = {thread ^ test.random.one_in(timed_handover_odds),
                           test.random.below(timed_bytes)};
            }
            ++thread;
        }
        given.collected.resize(worker_count);
    }

    // A lost maximum shows only if no larger request hides it, so most rounds are very short.
    void draw_rounds(perflab::Case& test) {
        perflab::Random& random = test.random;
        const bool in_short_rounds = test.size <= most_steps_in_short_rounds && !random.one_in(8);
        const std::size_t length =
            in_short_rounds ? random.between(1, 4) : std::max<std::size_t>(test.size, 1);
        // The longest cases take the totals as high as they can go.
        const bool piles_up = test.size > timed_requests;
        const std::size_t collect_odds =
            in_short_rounds ? random.between(2, 4) : perflab::draw_length(random, 2, 4 * length);
        const std::uint32_t handover_odds = random.between(2, 16);
        // Either both threads mostly work for one worker, or each mostly for itself.
        const bool crowded = piles_up || !random.one_in(4);
        const std::uint32_t busy_worker = random.below(worker_count);

        std::vector<std::uint32_t> bytes(test.size);
        for (const std::uint32_t thread : {0, 1}) {
            if (piles_up) {
                perflab::fill_values<std::uint32_t>(random, bytes, 0xffff'0000);
            } else if (!in_short_rounds) {
                perflab::fill_values<std::uint32_t>(random, bytes);
            } else {
                std::ranges::generate(bytes, [&] {
                    return test.size < 4 ? random.below(timed_bytes)
                                         : perflab::draw_value<std::uint32_t>(random);
                });
            }
            const std::uint32_t usual = crowded ? busy_worker : thread;
            for (std::size_t index = 0; Step& step : given.steps[thread].resize(test.size)) {
                step.bytes = bytes[index++];
                step.worker = static_cast<std::uint8_t>(usual ^ random.one_in(handover_odds));
                step.collects = !piles_up && random.one_in(collect_odds);
            }
            given.returned[thread].resize(collections_in(given.steps[thread]));
        }
        given.round_length.assign(static_cast<std::uint32_t>(length));
        given.left.resize((test.size + length - 1) / length * worker_count);
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (input.size() == 0 || (&input != &given.steps[0] && &input != &given.steps[1])) {
            return std::nullopt;
        }
        if (&wrong == &answer.left) {
            return index / worker_count * given.round_length[0];
        }
        const auto& steps = given.steps[&wrong == &answer.returned[0] ? 0 : 1];
        for (std::size_t step = 0; step < steps.size(); ++step) {
            if (steps[step].collects && index-- == 0) {
                return step;
            }
        }
        return std::nullopt;
    }

    void check() const override {
        if (answer.left.size() != given.left.size() ||
            answer.returned[0].size() != given.returned[0].size() ||
            answer.returned[1].size() != given.returned[1].size()) {
            perflab::reject("Some collections are missing");
        }
        std::array<Part, 2> rest{
            {{given.steps[0], answer.returned[0]}, {given.steps[1], answer.returned[1]}}};
        for (std::size_t round = 0; !rest[0].steps.empty(); ++round) {
            const auto length = std::min<std::size_t>(given.round_length[0], rest[0].steps.size());
            std::array<Part, 2> parts;
            for (const std::size_t thread : {0, 1}) {
                const auto [steps, returned] = rest[thread];
                const std::size_t collections = collections_in(steps.first(length));
                parts[thread] = {steps.first(length), returned.first(collections)};
                rest[thread] = {steps.subspan(length), returned.subspan(collections)};
            }
            for (std::size_t worker = 0; worker < worker_count; ++worker) {
                check_round(parts, round, worker);
            }
        }
    }

    // Which collection gets a request is up to the timing, but exactly one must.
    void check_round(const std::array<Part, 2>& parts, std::size_t round,
                     std::size_t worker) const {
        const std::size_t place = round * worker_count + worker;
        const Traffic left = answer.left[place];
        const auto reject = [&](const std::string& fault) {
            perflab::reject(answer.left, place,
                            "In the round that starts at step " +
                                std::to_string(round * given.round_length[0]) + ", worker " +
                                std::to_string(worker) + "'s " + fault);
        };
        std::array<Account, 2> accounts;
        Account all{.collected = left};
        for (const std::size_t thread : {0, 1}) {
            accounts[thread] = replay(parts[thread], worker, [](std::size_t, const Account&) {});
            add(all.counted, accounts[thread].counted);
            add(all.collected, accounts[thread].collected);
        }
        if (all.collected.bytes != all.counted.bytes ||
            all.collected.largest != all.counted.largest) {
            reject("requests make {bytes,largest} = " + perflab::show(all.counted) +
                   ", but its collections together make " + perflab::show(all.collected));
        }
        if (parts[0].steps.size() <= most_steps_to_sort &&
            !each_largest_is_a_request(parts, worker, left)) {
            reject("collections give a `largest` twice, or one that no request had");
        }
        for (const std::size_t thread : {0, 1}) {
            check_nothing_is_late(parts[thread], thread, worker, accounts[1 - thread].collected);
        }
    }

    // What a thread has counted is in its next collection at the latest, unless the other took it.
    void check_nothing_is_late(const Part& part, std::size_t thread, std::size_t worker,
                               const Traffic& taken_by_other) const {
        replay(part, worker, [&](std::size_t index, Account so_far) {
            add(so_far.collected, taken_by_other);
            if (so_far.collected.bytes < so_far.counted.bytes ||
                so_far.collected.largest < so_far.counted.largest) {
                const auto& returned = answer.returned[thread];
                perflab::reject(returned, &part.returned[index] - returned.data(),
                                "This collection misses a request that the same thread had "
                                "counted before it");
            }
        });
    }

    // A virtual machine's two CPUs may be one core for a while, whatever its topology says.
    std::optional<std::string> unfit() override {
        if (time_counting(2) < 2.5 * time_counting(32)) {
            return "sharing a cache line cost the two CPUs too little, as if they were one core";
        }
        return std::nullopt;
    }
};

}  // namespace

PERFLAB_WORKLOAD(ServerWorkload)
