#include "judge/cases.hpp"

#include <optional>

#include "judge/case_list.hpp"
#include "judge/case_run.hpp"
#include "judge/failure.hpp"
#include "judge/worker.hpp"

namespace perflab {
namespace {

constexpr std::size_t printed_limit = 4096;
// By this call, a solution that reuses its memory has got about all that it will need.
constexpr std::size_t warm_call = 64;

void run_alone(const CaseId& id, Worker& worker, const Program& program) {
    CaseRun run(id);
    AnyWorkload& workload = run.workload();
    // A sanitizer holds on to freed memory.
    const auto most_growth =
        program.build == Build::optimised ? workload.plan().most_growth_bytes : std::nullopt;
    std::size_t warm_bytes = 0;
    run.blamed_for([&] {
        worker.prepare(workload, {.skew_elements = id.skew(), .guarded = true});
        while (run.next_call()) {
            worker.call(workload, run.schedule_seed());
            worker.examine(workload, [&] {
                workload.check();
                if (run.calls_made() <= warm_call) {
                    warm_bytes = worker.private_bytes();
                } else if (most_growth && worker.private_bytes() > warm_bytes + *most_growth) {
                    throw Failure("growth", static_cast<long>(*most_growth));
                }
            });
        }
    });
}

void run_against_baseline(const CaseId& id, Worker& worker, const Program& baseline) {
    CaseRun run(id);
    AnyWorkload& workload = run.workload();
    Worker opponent(baseline, false, 0);
    run.blamed_for([&] {
        for (Worker* side : {&opponent, &worker}) {
            side->prepare(workload, {.skew_elements = id.skew(), .guarded = true});
        }
        while (run.next_call()) {
            opponent.call(workload);
            worker.call(workload, run.schedule_seed());
            check_timed_answers(workload, opponent, worker);
        }
    });
}

}  // namespace

Json run_untimed_cases(const Program& program) {
    std::vector<CaseId> cases = untimed_cases(make_workload()->plan());
    if (program.build != Build::optimised) {
        std::erase_if(cases, [](const CaseId& id) { return !id.sanitized; });
    }
    return run_cases(cases, program, {});
}

Json run_cases(std::span<const CaseId> cases, const Program& program, const Program& baseline) {
    Worker worker(program, false, 0);
    std::string printed;
    for (std::size_t position = 1; const CaseId& id : cases) {
        try {
            if (id.timed && !baseline.path.empty()) {
                run_against_baseline(id, worker, baseline);
            } else {
                run_alone(id, worker, program);
            }
        } catch (Failure& failure) {
            failure.position = id.timed ? 0 : position;
            throw;
        }
        printed += worker.take_printed().substr(0, printed_limit - printed.size());
        ++position;
    }
    return Json::object({{"cases", cases.size()}, {"printed", printed}});
}

}  // namespace perflab
