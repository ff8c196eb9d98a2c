#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "buffers.hpp"
#include "data.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/two_cores.hpp"

namespace {

using perflab::draw_length;
using perflab::draw_value;

constexpr std::uint32_t timed_requests = 24'000;

class TrafficWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.workloads = {{"second", 1}},
                .small_sizes = 8,
                .largest_size = 60,
                .drawn_cases = 32,
                .large_shapes = {{max_batch, 1}},
                .long_lives = {2},
                .long_calls = 40,
                .size_name = "steps"};
    }

    void setup(perflab::Case& test) override {
        perflab::Random& random = test.random;
        const std::size_t keys =
            test.timed ? timed_traffic.revoked_keys : draw_length(random, 0, 90);
        for (std::uint32_t& key : given.revoked_keys.resize(keys)) {
            key = test.timed ? random.next() : draw_value<std::uint32_t>(random);
        }
        random.fill(given.blocked_networks.resize(test.timed ? 20 : draw_length(random, 0, 300)));
        perflab::fill_bits(random, given.route_weights.resize(route_count));
    }

    void generate(perflab::Case& test) override {
        batches_.clear();
        test.timed ? draw_second(test.random) : draw_any_steps(test);
        const bool reloads = !test.timed && test.random.one_in(2);
        perflab::fill_bits(test.random, given.new_route_weights.resize(reloads ? route_count : 0));
        given.batches.assign(batches_);
        given.results.resize(batches_.size());
        given.errors.resize(worker_count);
        given.journal_position.resize(worker_count);
        given.bytes.resize(1);
        given.quota_used.resize(customer_count);
    }

    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }

private:
    std::span<Request> draw_requests(perflab::Random& random, std::size_t count) {
        const std::span<Request> requests = given.requests.resize(count);
        perflab::fill_bits(random, requests);
        for (Request& request : requests) {
            request.route %= route_count;
            if (given.revoked_keys.size() != 0 && random.one_in(16)) {
                request.key = perflab::pick(random, given.revoked_keys);
            }
        }
        return requests;
    }

    void add(perflab::Random& random, Stage stage, std::size_t count) {
        batches_.push_back({stage, random.between(0, given.requests.size() - count),
                            static_cast<std::uint32_t>(count)});
    }

    void draw_second(perflab::Random& random) {
        const Traffic& traffic = timed_traffic;
        for (Request& request : draw_requests(random, timed_requests)) {
            request.status = random.below(100) < traffic.error_percent ? 503 : 200;
            request.millis %= 900;
        }
        const std::array loads{traffic.validate,  traffic.fingerprint, traffic.slowest,
                               traffic.authorise, traffic.firewall,    traffic.route,
                               traffic.meter,     traffic.bandwidth,   traffic.quota,
                               traffic.journal};
        std::vector<std::size_t> steps;
        for (std::size_t stage = 0; stage < loads.size(); ++stage) {
            steps.insert(steps.end(), loads[stage].steps, stage);
        }
        perflab::shuffle(random, steps);
        for (const std::size_t stage : steps) {
            for (std::size_t worker = 0; worker < worker_count; ++worker) {
                add(random, static_cast<Stage>(stage),
                    std::min(loads[stage].requests, timed_requests));
            }
        }
    }

    void draw_any_steps(perflab::Case& test) {
        perflab::Random& random = test.random;
        const std::size_t count = test.dimension("requests", 0, 40'000 / (test.size + 1));
        // The largest batches go through every stage, with requests that overflow narrow sums.
        const bool is_largest = count == max_batch;
        for (Request& request : draw_requests(random, count)) {
            request.status = random.one_in(2) ? 100 * random.between(1, 6) - random.below(2)
                                              : random.between(100, 599);
            request.millis = random.one_in(2) ? random.below(1000) : request.millis;
            if (is_largest) {
                request = {request.key, request.address, 65'535, 65'535, 599, 255, 63};
            }
        }
        for (std::size_t step = 0; step < (is_largest ? stage_count : test.size); ++step) {
            auto stage = static_cast<Stage>(is_largest ? step : random.below(stage_count));
            for (std::size_t worker = 0; worker < worker_count; ++worker) {
                const bool is_whole = is_largest || random.one_in(2);
                add(random, stage, is_whole ? count : draw_length(random, 0, count));
                if (!is_largest && random.one_in(4)) {
                    stage = static_cast<Stage>(random.below(stage_count));
                }
            }
        }
    }

    std::vector<Batch> batches_;
};

}  // namespace

PERFLAB_WORKLOAD(TrafficWorkload)
