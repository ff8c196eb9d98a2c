#include "perflab/workload.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "buffers.hpp"
#include "simulated_machine.hpp"

namespace {

class ProbeWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = 8,
                .edge_sizes = {4},
                .small_sizes = 1,
                .drawn_cases = 0,
                .long_lives = {},
                .size_name = "machines"};
    }

    void setup(perflab::Case& /*unused*/) override { given.request.resize(1)[0] = {}; }

    void generate(perflab::Case& test) override {
        machines_.clear();
        while (machines_.size() < test.size) {
            machines_.emplace_back(test.random);
        }
        calls_.assign(test.size, 0);
        // In a trial, the readings must tell nothing about the generator that drew the machines.
        noise_ = test.timed ? perflab::Random::secret() : test.random;
        given.shapes.resize(test.size);
    }

    void serve() override {
        Request& request = answer.request[0];
        if (request.count < 1 || request.count > max_offsets || request.machine >= calls_.size()) {
            perflab::reject("It sends no offsets, or more than max_offsets");
        }
        if (++calls_[request.machine] > max_calls) {
            perflab::reject("It calls time_per_load more than max_calls times for one machine");
        }
        const std::span offsets = std::span(request.offsets).first(request.count);
        std::vector<std::uint32_t> sorted(offsets.begin(), offsets.end());
        std::ranges::sort(sorted);
        if (sorted.back() >= memory_bytes ||
            std::ranges::any_of(sorted, [](std::uint32_t offset) { return offset % 8 != 0; })) {
            perflab::reject("It sends an offset that is not a multiple of 8 below memory_bytes");
        }
        if (std::ranges::adjacent_find(sorted) != sorted.end()) {
            perflab::reject("It sends the same offset twice in one call");
        }
        request.nanoseconds = machines_[request.machine].time_per_load(offsets, noise_);
    }

    // No guess is wrong in itself; score() counts them.
    void check() const override {
        if (answer.shapes.size() != machines_.size()) {
            perflab::reject("Some machines have no answer");
        }
    }

    std::optional<perflab::Score> score() const override {
        perflab::Score score{.expected = std::vector<std::uint8_t>(3 * machines_.size(), 1),
                             .actual = {},
                             .calls = std::reduce(calls_.begin(), calls_.end()),
                             .expert_calls = expert_calls * machines_.size()};
        for (std::size_t machine = 0; machine < machines_.size(); ++machine) {
            const auto rate = [&](const char* name, std::uint32_t CacheShape::* field) {
                const std::uint32_t found = answer.shapes[machine].*field;
                const std::uint32_t truth = machines_[machine].shape().*field;
                score.actual.push_back(found == truth);
                score.answers.push_back({"machine " + std::to_string(machine + 1) + ", " + name,
                                         std::to_string(found), std::to_string(truth)});
            };
            rate("line", &CacheShape::line_bytes);
            rate("ways", &CacheShape::ways);
            rate("capacity", &CacheShape::capacity_bytes);
        }
        return score;
    }

private:
    std::vector<SimulatedMachine> machines_;
    std::vector<std::size_t> calls_;
    perflab::Random noise_{0};
};

}  // namespace

PERFLAB_WORKLOAD(ProbeWorkload)
