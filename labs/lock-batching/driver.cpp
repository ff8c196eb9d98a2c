#include "perflab/driver.hpp"

#include <atomic>

#include "buffers.hpp"
#include "perflab/extras/spin_wait.hpp"
#include "task.hpp"

namespace {

// How many steps one thread has finished.
class alignas(128) Progress {
public:
    void announce(std::size_t steps, Pace pace) {
        if (pace == Pace::unordered_turns) {
            steps_.store(steps, std::memory_order_relaxed);
        } else {
            steps_.store(steps, std::memory_order_release);
        }
    }

    void wait_for(std::size_t steps) const {
        perflab::wait_until([&] { return steps_.load(std::memory_order_relaxed) >= steps; });
    }

    // The steps that happen before whatever the caller does next. Relaxed turns promise none.
    std::size_t known(Pace pace) const {
        return pace == Pace::unordered_turns ? 0 : steps_.load(std::memory_order_acquire);
    }

private:
    std::atomic<std::size_t> steps_{0};
};

class MonitorDriver : public perflab::Driver<Buffers> {
public:
    void call() override {
        const std::unique_ptr<Histogram> histogram = make_histogram();
        std::array<Progress, 2> progress;
        perflab::on_each_core([&](std::size_t thread) {
            take_steps(thread, *histogram, progress[thread], progress[1 - thread]);
        });
        io.last[0] = histogram->snapshot();
    }

private:
    void take_steps(std::size_t thread, Histogram& histogram, Progress& own,
                    const Progress& other) {
        const Pace pace = io.pace[0];
        const std::uint32_t* samples = io.samples[thread].data();
        Snapshot* out = io.snapshots[thread].data();
        for (std::size_t done = 0; const Step step : io.steps[thread]) {
            const std::span<const std::uint32_t> batch(samples, step.samples);
            samples += batch.size();
            if (pace == Pace::free) {
                histogram.add(batch);
            } else if (pace == Pace::in_step) {
                other.wait_for(done);
                histogram.add(batch);
            } else {
                other.wait_for(done + thread);
                // A copy that dies at once, in case the solution keeps the span.
                histogram.add(std::vector(batch.begin(), batch.end()));
            }
            if (step.snapshot) {
                const std::size_t other_steps = other.known(pace);
                *out++ = {histogram.snapshot(), other_steps};
            }
            own.announce(++done, pace);
        }
    }
};

}  // namespace

PERFLAB_DRIVER(MonitorDriver)
