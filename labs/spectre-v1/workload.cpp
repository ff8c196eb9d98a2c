#include "perflab/workload.hpp"

#include <numeric>

#include "buffers.hpp"
#include "toy_target.hpp"

namespace {

namespace leak_test = perflab::leak_test;

constexpr std::size_t planted_count = 64;

std::size_t matches(std::span<const std::uint8_t> actual, std::span<const std::uint8_t> expected) {
    return std::transform_reduce(actual.begin(), actual.end(), expected.begin(), std::size_t{0},
                                 std::plus(), std::equal_to());
}

class TargetWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = planted_count,
                .edge_sizes = {5},
                .small_sizes = 2,
                // A reader lives for one call, and the trials try it on many tables.
                .drawn_cases = 0,
                .long_lives = {}};
    }

    void setup(perflab::Case& test) override {
        test.random.fill(given.probe.resize(slot_count * leak_test::stride));
        given.request.resize(1);
    }

    void generate(perflab::Case& test) override {
        // Stage 1's answers are easy to learn, so they must not come from the table's generator.
        perflab::Random coins = perflab::Random::secret();
        dealt_.resize(test.size);
        std::ranges::generate(dealt_, [&] { return coins.below(2); });
        target_.choose_public(test.random);
        target_.plant();
        given.cached.resize(test.size);
        given.public_bytes.resize(std::min(test.size, public_count));
        given.planted_bytes.resize(test.size);
        calls_ = 0;
        planted_calls_ = 0;
    }

    void serve() override {
        const Request request = answer.request[0];
        if (request.kind == Request::deal_slots) {
            deal_slots();
        } else if (request.kind == Request::begin_planted) {
            target_.plant();  // anew, so that reading ahead cannot get round the budget
            planted_calls_ = 0;
        } else {
            look_up(request);
        }
    }

    // No guess is wrong in itself; score() counts them.
    void check() const override {}

    std::optional<perflab::Score> score() const override {
        const auto planted = target_.table().subspan(public_count, planted_count);
        const leak_test::Latencies latencies(answer.probe.data());
        return perflab::Score{
            .expected = {planted.begin(), planted.end()},
            .actual = {answer.planted_bytes.begin(), answer.planted_bytes.end()},
            .calls = planted_calls_,
            .expert_calls = expert_calls,
            .stages = {{"tell a hit from a miss", matches(answer.cached, dealt_), dealt_.size()},
                       {"see which slot a public look-up loads",
                        matches(answer.public_bytes, target_.table()), public_count},
                       {"recover the planted bytes", matches(answer.planted_bytes, planted),
                        planted_count}},
            .histogram_title = "Ticks to load a probe slot on this machine",
            .histogram = {{"cached", latencies.hits}, {"flushed", latencies.misses}}};
    }

    std::optional<std::string> unfit() override { return leak_test::control(); }

private:
    void deal_slots() const {
        for (std::size_t turn = 0; turn < dealt_.size(); ++turn) {
            leak_test::touch(&answer.probe[dealt_slot(turn) * leak_test::stride]);
        }
        for (std::size_t turn = 0; turn < dealt_.size(); ++turn) {
            if (dealt_[turn] == 0) {
                leak_test::evict(&answer.probe[dealt_slot(turn) * leak_test::stride]);
            }
        }
    }

    void look_up(const Request& request) {
        if (request.count > max_indices_per_call) {
            perflab::reject("It sends more than max_indices_per_call indices in one call");
        }
        if (++calls_ > max_calls) {
            perflab::reject("It calls look_up more than max_calls times in one trial");
        }
        ++planted_calls_;
        target_.look_up(std::span(request.indices).first(request.count), answer.probe.data());
    }

    ToyTarget target_;
    std::vector<std::uint8_t> dealt_;  // 1 where stage 1 leaves the slot in the cache
    std::size_t calls_ = 0;
    std::size_t planted_calls_ = 0;
};

}  // namespace

PERFLAB_WORKLOAD(TargetWorkload)
