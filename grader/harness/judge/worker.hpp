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

    void prepare(AnyWorkload& workload, Placement placement);
    Timing call(AnyWorkload& workload, std::uint64_t schedule_seed = 0);
    // Shows the last call's answers to the workload, then runs `check` on them.
    void examine(AnyWorkload& workload, const std::function<void()>& check);

    // Whether it said that its driver has a thread for each core.
    bool has_team() const { return has_team_; }
    std::string take_printed() { return transcript_.take(); }
    // Its heap and stacks, as they were when it last stopped.
    std::size_t private_bytes() const { return process_->at_last_stop().private_bytes; }

private:
    Timing run(AnyWorkload& workload);
    void in_stage(const char* stage, AnyWorkload* workload, const std::function<void()>& step);

    bool trusted_;
    bool has_team_ = false;
    Region region_;
    Transcript transcript_;
    std::unique_ptr<Process> process_;
    // For a lab that keeps state, the inputs of the call before may explain a wrong answer.
    std::vector<Json> earlier_inputs_;
    std::vector<Json> latest_inputs_;
};

// After both have had the same timed input: checks the solution's answer, by the opponent's if
// there is only one right answer.
void check_timed_answers(AnyWorkload& workload, Worker& opponent, Worker& solution);

}  // namespace perflab
