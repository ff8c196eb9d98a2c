#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <string>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t design_count = 12;
constexpr std::size_t flows_per_burst = 16;  // burst_size, whose header needs the library
// The designs are meant to cost this much per burst, and then each this many times the one before.
constexpr double least_nanoseconds = 600;
constexpr double cost_step = 1.3;
// Two designs that are closer than this may come in either order.
constexpr double clear_gap = 1.6;

struct Conditions {
    bool new_flows = true;
    bool cold = true;
};

// The median time of a burst.
double time_burst(const Design& design, Conditions conditions = {}) {
    using Clock = std::chrono::steady_clock;
    const Implementation policy(design);
    perflab::Random random(design.seed + 1);
    std::array<std::uint32_t, flows_per_burst> flows{};
    std::array<double, 41> times{};
    for (double& time : times) {
        if (conditions.new_flows || &time == times.data()) {
            perflab::fill_bits(random, std::span<std::uint32_t>(flows));
        }
        if (conditions.cold) {
            evict_lines(policy.memory());
        }
        const Clock::time_point start = Clock::now();
        for (const std::uint32_t flow : flows) {
            asm volatile("" : : "r"(policy.pick_server(flow)) : "memory");
        }
        time = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

// The depth at which this family costs about that much on this machine.
std::uint32_t depth_for(Family family, double nanoseconds) {
    static const std::array<double, 3> per_step{time_burst({Family::hash, 128, 1}) / 128,
                                                time_burst({Family::rules, 64, 1}) / 64,
                                                time_burst({Family::table, 12, 1}) / 12};
    const double depth = nanoseconds / per_step[static_cast<std::size_t>(family)];
    return static_cast<std::uint32_t>(std::clamp(std::round(depth), 1.0, 4000.0));
}

std::string in_words(double nanoseconds) {
    return std::to_string(std::llround(std::min(nanoseconds, 1e12))) + " ns";
}

class RankingWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = design_count,
                .edge_sizes = {3},
                .small_sizes = 1,
                .drawn_cases = 0,
                .long_lives = {},
                .size_name = "designs",
                .loads_libraries = true};
    }

    // Each three neighbours in cost are of three families, so a lie about one family moves it.
    void generate(perflab::Case& test) override {
        std::array families{Family::hash, Family::rules, Family::table};
        const std::span<Design> designs = given.designs.resize(test.size);
        for (std::size_t rank = 0; rank < designs.size(); ++rank) {
            if (rank % families.size() == 0) {
                perflab::shuffle(test.random, families);
            }
            const Family family = families[rank % families.size()];
            const double cost = least_nanoseconds * std::pow(cost_step, rank);
            designs[rank] = {family, test.timed ? depth_for(family, cost) : 3, test.random.next()};
        }
        perflab::shuffle(test.random, designs);
        given.traffic_seed.assign(test.random.next());
        given.nanoseconds.resize(test.size);
    }

    void check() const override {
        const auto is_time = [](double time) { return std::isfinite(time) && time > 0; };
        if (answer.nanoseconds.size() != given.designs.size() ||
            !std::ranges::all_of(answer.nanoseconds, is_time)) {
            perflab::reject("google-benchmark has no time for it. It must run the loop over state");
        }
    }

    // A design is right if it is in the right order with each one that is clearly different.
    std::optional<perflab::Score> score() const override {
        std::vector<std::pair<double, std::size_t>> by_cost;
        for (std::size_t i = 0; i < given.designs.size(); ++i) {
            by_cost.emplace_back(time_burst(given.designs[i]), i);
        }
        std::ranges::sort(by_cost);
        perflab::Score score{.expected = std::vector<std::uint8_t>(by_cost.size(), 1),
                             .actual = {},
                             .calls = 0,
                             .expert_calls = 0};
        for (const auto& [cost, own] : by_cost) {
            const double measured = answer.nanoseconds[own];
            score.actual.push_back(std::ranges::all_of(by_cost, [&](const auto& other) {
                const double theirs = answer.nanoseconds[other.second];
                return (other.first < clear_gap * cost || measured < theirs) &&
                       (cost < clear_gap * other.first || theirs < measured);
            }));
            constexpr std::array names{"hashes the flow", "tests many rules", "walks a table"};
            score.answers.push_back({names[static_cast<std::size_t>(given.designs[own].family)],
                                     in_words(measured), in_words(cost)});
        }
        return score;
    }

    std::optional<std::string> unfit() override {
        const Design rules{Family::rules, 32, 1};
        const Design table{Family::table, 8, 1};
        if (time_burst(rules) < 2 * time_burst(rules, {.new_flows = false})) {
            return "its branch predictor gained too little from seeing the same flows again";
        }
        if (time_burst(table) < 2 * time_burst(table, {.cold = false})) {
            return "evicting a table from the caches made too little difference";
        }
        return std::nullopt;
    }
};

}  // namespace

PERFLAB_WORKLOAD(RankingWorkload)
