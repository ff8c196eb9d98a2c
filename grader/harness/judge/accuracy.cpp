#include "judge/accuracy.hpp"

#include <stdexcept>

#include "judge/case_list.hpp"
#include "judge/case_run.hpp"
#include "judge/worker.hpp"

namespace perflab {
namespace {

Json to_json(const Score& score) {
    std::vector<Json> stages;
    stages.reserve(score.stages.size());
    for (const Stage& stage : score.stages) {
        stages.push_back(
            Json::object({{"name", stage.name}, {"right", stage.right}, {"total", stage.total}}));
    }
    std::vector<Json> histogram;
    histogram.reserve(score.histogram.size());
    for (const Series& series : score.histogram) {
        histogram.push_back(Json::object({{"name", series.name}, {"values", series.values}}));
    }
    std::vector<Json> answers;
    answers.reserve(score.answers.size());
    for (const auto& [name, actual, expected] : score.answers) {
        answers.push_back(
            Json::object({{"name", name}, {"actual", actual}, {"expected", expected}}));
    }
    return Json::object({{"expected", score.expected},
                         {"actual", score.actual},
                         {"calls", score.calls},
                         {"expert_calls", score.expert_calls},
                         {"stages", stages},
                         {"histogram_title", score.histogram_title},
                         {"histogram", histogram},
                         {"answers", answers}});
}

}  // namespace

Json run_accuracy(const Program& solution) {
    // Before the workload exists, so that not even the forked copy of the judge holds its secrets.
    Worker worker(solution, true, 0);
    CaseRun run(secret_case(make_workload()->plan(), 1));
    AnyWorkload& workload = run.workload();
    run.blamed_for([&] {
        worker.prepare(workload, {});
        run.next_call();
        worker.call(workload);
        worker.examine(workload, [&] { workload.check(); });
    });
    const std::optional<Score> score = workload.score();
    if (!score) {
        throw std::logic_error("a lab that is graded on accuracy must define score()");
    }
    return to_json(*score);
}

}  // namespace perflab
