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

// Runs body(0), body(1), ... at the same time, each on one of the cores that lab.toml asks for.
void on_each_core(const std::function<void(std::size_t)>& body);

// Pauses the call while the judge runs the workload's serve(). The two talk through Shared buffers.
void ask_judge();

// Every case gets a new driver.
std::unique_ptr<AnyDriver> make_driver();

}  // namespace perflab

// Ends a lab's driver.cpp, outside any namespace.
#define PERFLAB_DRIVER(Type) \
    std::unique_ptr<perflab::AnyDriver> perflab::make_driver() { return std::make_unique<Type>(); }
