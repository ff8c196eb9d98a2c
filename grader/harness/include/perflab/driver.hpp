// The worker's side of a lab: it hands the buffers to the functions of task.hpp. A driver shares
// the student's process, so it enforces nothing. A lab needs no driver.cpp if its Buffers have a
// call() that does all of the work.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "perflab/buffers.hpp"

namespace perflab {

class AnyDriver {
public:
    virtual ~AnyDriver() = default;

    // Untimed, once per case, with the Setup buffers filled.
    virtual void prepare() {}
    // Timed.
    virtual void call() = 0;

    virtual BufferSet& buffers() = 0;
};

template <class Buffers>
class Driver : public AnyDriver {
public:
    BufferSet& buffers() final { return io; }

protected:
    Buffers io;
};

namespace detail {

// Set before main(), but only in a program that has a call of on_each_core().
inline bool driver_runs_threads = false;
template <class Body>
inline const bool note_threads = driver_runs_threads = true;

void run_on_each_core(const std::function<void(std::size_t)>& body);

}  // namespace detail

// Runs body(0), body(1), ... at the same time, each on one of the cores that lab.toml asks for. A
// driver that never calls this has no threads, and leaves those cores to the solution's own.
template <class Body>
void on_each_core(const Body& body) {
    static_cast<void>(&detail::note_threads<Body>);
    detail::run_on_each_core(body);
}

// Pauses the call while the judge runs the workload's serve(). The two talk through Shared buffers.
void ask_judge();

// Every case gets a new driver.
std::unique_ptr<AnyDriver> make_driver();

}  // namespace perflab

// Ends a lab's driver.cpp, outside any namespace.
#define PERFLAB_DRIVER(Type) \
    std::unique_ptr<perflab::AnyDriver> perflab::make_driver() { return std::make_unique<Type>(); }
