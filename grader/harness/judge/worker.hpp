#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "judge/json.hpp"
#include "judge/process.hpp"
#include "judge/region.hpp"
#include "judge/transcript.hpp"
#include "perflab/workload.hpp"

namespace perflab {

// One program working through cases. A Failure that leaves it says whose it is and where it arose.
class Worker {
public:
    Worker(const Program& program, bool timed, std::size_t heap_offset);

    void prepare(AnyWorkload& workload, std::size_t size, Placement placement);
    Timing call(AnyWorkload& workload);
    // Shows the last call's answers to the workload, then runs `check` on them.
    void examine(AnyWorkload& workload, const std::function<void()>& check);

    std::string take_printed() { return transcript_.take(); }

private:
    Timing run(AnyWorkload& workload);
    void in_stage(const char* stage, const std::function<void()>& step);

    bool trusted_;
    std::size_t size_ = 0;
    Region region_;
    Transcript transcript_;
    std::unique_ptr<Process> process_;
    // For a lab that keeps state, the inputs of the case's earlier calls explain a wrong answer.
    std::vector<Json> earlier_inputs_;
    std::vector<Json> latest_inputs_;
};

}  // namespace perflab
