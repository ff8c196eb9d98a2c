#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "judge/case_id.hpp"
#include "perflab/workload.hpp"

namespace perflab {

// The workload's side of one case. Making it runs the workload's setup().
class CaseRun {
public:
    explicit CaseRun(CaseId id);

    const CaseId& id() const { return id_; }
    AnyWorkload& workload() const { return *workload_; }
    std::size_t calls_made() const { return calls_made_; }
    // Chooses how the threads of the current call interleave.
    std::uint64_t schedule_seed() const { return Random(id_.seeds.front()).next() + calls_made_; }

    // Generates the next call's input. False once the case has made all of its calls.
    bool next_call();
    // Runs `steps`, and adds this case, as far as it has got, to a Failure that they throw.
    void blamed_for(const std::function<void()>& steps) const;

private:
    CaseId id_;
    Case test_;
    std::unique_ptr<AnyWorkload> workload_;
    std::size_t calls_made_ = 0;
};

}  // namespace perflab
