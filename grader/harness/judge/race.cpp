#include "judge/race.hpp"

#include <array>
#include <memory>

#include "judge/worker.hpp"

namespace perflab {
namespace {

constexpr std::size_t baseline_side = 0;
constexpr std::size_t solution_side = 1;
constexpr int timed_calls = 2;

using Workers = std::array<std::unique_ptr<Worker>, 2>;
using Timings = std::array<Timing, 2>;

void check_answers(AnyWorkload& workload, Workers& workers) {
    if (!workload.plan().one_right_answer) {
        for (const auto& worker : workers) {
            worker->examine(workload, [&] { workload.check(); });
        }
        return;
    }
    const auto answers = workload.answer_buffers().all();
    std::vector<std::span<const std::byte>> expected;
    workers[baseline_side]->examine(workload, [&] {
        for (const RawBuffer* buffer : answers) {
            expected.emplace_back(buffer->bytes());
        }
    });
    workers[solution_side]->examine(workload, [&] {
        for (std::size_t index = 0; index < answers.size(); ++index) {
            if (answers[index]->is_answer()) {
                expect_bytes(*answers[index], expected[index]);
            }
        }
    });
}

// Both sides get one input that neither has seen.
Timings run_pair(AnyWorkload& workload, Workers& workers, std::size_t first) {
    Case test{workload.plan().timed_size, true, Random::secret()};
    workload.generate(test);
    Timings timings;
    for (const std::size_t side : {first, 1 - first}) {
        timings[side] = workers[side]->call(workload);
    }
    check_answers(workload, workers);
    return timings;
}

Json per_call(const Timing& total) {
    return Json::object({{"wall_ns", total.wall.count() / timed_calls},
                         {"cpu_ns", total.cpu.count() / timed_calls},
                         {"waited_ns", total.waited.count() / timed_calls}});
}

}  // namespace

Json run_race(const Program& baseline, const Program& solution) {
    const auto workload = make_workload();
    const Plan plan = workload->plan();
    Case test{plan.timed_size, true, Random::secret()};
    workload->setup(test);

    Random random = Random::secret();
    const std::size_t heap_offset = std::size_t{16} * random.between(1, 256);
    const Placement placement{.shift_lines = random.below(64)};
    const std::size_t starter = random.below(2);
    Workers workers;
    for (const std::size_t side : {starter, 1 - starter}) {
        const Program& program = side == baseline_side ? baseline : solution;
        workers[side] = std::make_unique<Worker>(program, true, heap_offset);
        workers[side]->prepare(*workload, plan.timed_size, placement);
    }

    run_pair(*workload, workers, random.below(2));
    Timings totals;
    const std::size_t opener = random.below(2);
    for (const std::size_t first : {opener, 1 - opener}) {
        const Timings timings = run_pair(*workload, workers, first);
        totals[baseline_side] += timings[baseline_side];
        totals[solution_side] += timings[solution_side];
    }
    Worker& subject = *workers[solution_side];
    subject.examine(*workload,
                    [&] { workload->inspect(random, [&] { subject.call(*workload); }); });
    return Json::object({{"items", plan.items},
                         {"baseline", per_call(totals[baseline_side])},
                         {"solution", per_call(totals[solution_side])}});
}

}  // namespace perflab
