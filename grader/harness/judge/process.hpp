#pragma once

#include <sys/types.h>

#include <functional>
#include <set>

#include "judge/json.hpp"
#include "judge/program.hpp"
#include "judge/region.hpp"
#include "judge/system.hpp"
#include "judge/transcript.hpp"
#include "judge/usage.hpp"

namespace perflab {

struct Timing {
    Nanoseconds wall{};
    Nanoseconds cpu{};
    Nanoseconds waited{};

    Timing& operator+=(const Timing& other) {
        wall += other.wall;
        cpu += other.cpu;
        waited += other.waited;
        return *this;
    }
};

Json timing_json(const Timing& timing);

// A worker's process. It runs only inside these functions, which throw a Failure if it ends or
// passes a limit.
class Process {
public:
    Process(const Program& program, const Region& region, Transcript& transcript);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    // Waits for the first stop.
    void await_start();
    // Gives a CPU to each thread of the driver's team, or else to each that the solution has
    // started.
    void assign_cpus(bool has_team);
    // Gives one of the lab's cores to the thread that has started since the last was given one.
    void move_new_thread(std::size_t core);
    // The clock starts before the process resumes, and ends once all of its threads have stopped.
    // If `served` then returns true, the process resumes with the clock still running.
    Timing run_until_stopped(const std::function<bool()>& served);

    const Usage& at_last_stop() const { return at_last_stop_; }

private:
    Clock::time_point await_stop(Clock::time_point start);
    Usage enforce_limits(Nanoseconds elapsed);
    void charge(Nanoseconds elapsed, const Usage& now);

    Program program_;
    Transcript& transcript_;
    pid_t id_;
    Usage at_last_stop_;
    std::set<pid_t> placed_;
};

}  // namespace perflab
