#include "perflab/driver.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/spin_wait.hpp"
#include "task.hpp"

namespace {

// How many reports a thread has been through. The accesses are relaxed, so that they arrange the
// calls in time without synchronising them: that is left to the solution.
class alignas(128) Progress {
public:
    void set(std::size_t count) { count_.store(count, std::memory_order_relaxed); }

    bool soon_reaches(std::size_t count) const {
        for (int spin = 0; spin < 1000; ++spin) {
            if (count_.load(std::memory_order_relaxed) >= count) {
                return true;
            }
        }
        return false;
    }

    void await(std::size_t count) const {
        perflab::wait_until([&] { return count_.load(std::memory_order_relaxed) >= count; });
    }

private:
    std::atomic<std::size_t> count_{0};
};

// Wipes the share after the call, so that its work cannot be left to the other thread.
std::optional<Summary> lend_share(Report& report, std::size_t thread, std::span<const Order> share,
                                  std::vector<Order>& copy) {
    copy.assign(share.begin(), share.end());
    const std::optional<Summary> result = report.add_share(thread, copy);
    std::ranges::fill(copy, Order{});
    return result;
}

// The first batch after `start` whose calls are arranged in another way.
std::size_t end_of_run(std::span<const Batch> batches, std::size_t start) {
    std::size_t end = start;
    while (end < batches.size() && batches[end].turns == batches[start].turns) {
        ++end;
    }
    return end;
}

using Results = std::vector<std::optional<Summary>>;

struct ReportDriver : perflab::Driver<Buffers> {
    void call() override {
        std::vector<std::unique_ptr<Report>> reports(io.batches.size());
        std::ranges::generate(reports, make_report);
        std::array<Results, thread_count> results{Results(reports.size()), Results(reports.size())};
        std::array<std::vector<Order>, thread_count> copies;
        std::array<Progress, thread_count> progress;

        perflab::on_each_core([&](std::size_t thread) {
            const Order* orders = (thread == 0 ? io.first : io.second).data();
            const Turns other_first = thread == 0 ? Turns::thread_1_first : Turns::thread_0_first;
            const Progress& other = progress[1 - thread];
            std::size_t awaited = 0;
            for (std::size_t index = 0; index < reports.size(); ++index) {
                Report& report = *reports[index];
                const Batch& batch = io.batches[index];
                const std::span share(orders, batch.shares[thread]);
                orders += share.size();
                if (batch.turns == Turns::in_step) {
                    other.await(index);
                    results[thread][index] = report.add_share(thread, share);
                } else if (batch.turns == Turns::together) {
                    // Staying in step makes the calls collide, but is not worth a long wait.
                    other.soon_reaches(index);
                    results[thread][index] = report.add_share(thread, share);
                } else {
                    if (batch.turns == other_first && index >= awaited) {
                        // Waiting for a whole run of these leaves them all in progress at once.
                        awaited = end_of_run(io.batches, index);
                        other.await(awaited);
                    }
                    results[thread][index] = lend_share(report, thread, share, copies[thread]);
                }
                progress[thread].set(index + 1);
            }
        });

        for (std::size_t index = 0; index < reports.size(); ++index) {
            const std::optional<Summary>& first = results[0][index];
            const std::optional<Summary>& second = results[1][index];
            io.returned[index] = first.has_value() + second.has_value();
            io.summaries[index] = first.value_or(second.value_or(Summary{}));
        }
    }
};

}  // namespace

PERFLAB_DRIVER(ReportDriver)
