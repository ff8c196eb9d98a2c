#include "judge/race.hpp"

#include <array>
#include <memory>

#include "judge/case_list.hpp"
#include "judge/case_run.hpp"
#include "judge/worker.hpp"

namespace perflab {
namespace {

constexpr std::size_t baseline_side = 0;
constexpr std::size_t solution_side = 1;
constexpr int timed_calls = 2;

using Workers = std::array<std::unique_ptr<Worker>, 2>;
using Timings = std::array<Timing, 2>;

// Both sides get one input that neither has seen.
Timings run_pair(CaseRun& run, Workers& workers, std::size_t first) {
    run.next_call();
    Timings timings;
    for (const std::size_t side : {first, 1 - first}) {
        timings[side] = workers[side]->call(run.workload());
    }
    check_timed_answers(run.workload(), *workers[baseline_side], *workers[solution_side]);
    return timings;
}

Json per_call(const Timing& total) {
    return Json::object({{"wall_ns", total.wall.count() / timed_calls},
                         {"cpu_ns", total.cpu.count() / timed_calls},
                         {"waited_ns", total.waited.count() / timed_calls}});
}

}  // namespace

Json run_race(const Program& baseline, const Program& solution) {
    CaseRun run(secret_case(make_workload()->plan(), 1 + timed_calls));
    AnyWorkload& workload = run.workload();

    Random random = Random::secret();
    const std::size_t heap_offset = std::size_t{16} * random.between(1, 256);
    const Placement placement{.shift_lines = random.below(64)};
    const std::size_t starter = random.below(2);
    Workers workers;
    Timings totals;
    run.blamed_for([&] {
        for (const std::size_t side : {starter, 1 - starter}) {
            const Program& program = side == baseline_side ? baseline : solution;
            workers[side] = std::make_unique<Worker>(program, true, heap_offset);
            workers[side]->prepare(workload, placement);
        }
        run_pair(run, workers, random.below(2));
        const std::size_t opener = random.below(2);
        for (const std::size_t first : {opener, 1 - opener}) {
            const Timings timings = run_pair(run, workers, first);
            totals[baseline_side] += timings[baseline_side];
            totals[solution_side] += timings[solution_side];
        }
    });
    Worker& subject = *workers[solution_side];
    subject.examine(workload, [&] { workload.inspect(random, [&] { subject.call(workload); }); });
    return Json::object({{"items", workload.plan().items},
                         {"baseline", per_call(totals[baseline_side])},
                         {"solution", per_call(totals[solution_side])}});
}

}  // namespace perflab
