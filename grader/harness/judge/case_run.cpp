#include "judge/case_run.hpp"

#include <utility>

#include "judge/failure.hpp"

namespace perflab {

CaseRun::CaseRun(CaseId id)
    : id_(std::move(id)),
      test_{.size = id_.size,
            .timed = id_.timed,
            .random = Random(id_.seeds.front()),
            .dimensions = {id_.seeds.front(), id_.scale, id_.dimensions},
            .workload = id_.workload},
      workload_(make_workload()) {
    if (id_.favours_ends) {
        test_.random.favour_ends();
    }
    workload_->setup(test_);
}

bool CaseRun::next_call() {
    if (calls_made_ == id_.calls) {
        return false;
    }
    test_.call = calls_made_++;
    if (calls_made_ < id_.seeds.size()) {
        test_.random = Random(id_.seeds[calls_made_]);
    }
    workload_->generate(test_);
    return true;
}

void CaseRun::blamed_for(const std::function<void()>& steps) const {
    try {
        steps();
    } catch (Failure& failure) {
        CaseId& id = failure.case_id.emplace(id_);
        id.calls = calls_made_;
        id.seeds.resize(std::min(id.seeds.size(), calls_made_ + 1));
        id.dimensions.clear();
        failure.shape = test_.dimensions.drawn();
        for (const Dimension& dimension : failure.shape) {
            id.dimensions.push_back(dimension.value);
        }
        const Plan plan = workload_->plan();
        failure.shape.push_back({plan.size_name, id.size});
        failure.workload = id.timed ? plan.workload_name(id.workload) : "";
        throw;
    }
}

}  // namespace perflab
