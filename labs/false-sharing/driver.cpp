#include "perflab/driver.hpp"

#include <array>

#include "buffers.hpp"
#include "task.hpp"

namespace {

constexpr std::size_t requests_between_collections = 4096;

using Totals = std::array<Traffic, worker_count>;

Traffic combined(const Traffic& a, const Traffic& b) {
    return {a.bytes + b.bytes, std::max(a.largest, b.largest)};
}

void collect_into(Totals& totals) {
    for (std::size_t worker = 0; worker < worker_count; ++worker) {
        totals[worker] = combined(totals[worker], collect(worker));
    }
}

// Both threads collect as they go, as a monitor would.
Totals serve(std::span<const Request> requests) {
    Totals totals{};
    for (std::size_t served = 0; const Request request : requests) {
        count_request(request.worker, request.bytes);
        if (++served % requests_between_collections == 0) {
            collect_into(totals);
        }
    }
    return totals;
}

// Returns the end of the collections that it wrote.
Traffic* take_steps(std::span<const Step> steps, Traffic* returned) {
    for (const Step step : steps) {
        if (step.collects) {
            *returned++ = collect(step.worker);
        } else {
            count_request(step.worker, step.bytes);
        }
    }
    return returned;
}

struct ServerDriver : perflab::Driver<Buffers> {
    void call() override { io.round_length.size() == 0 ? serve_requests() : play_rounds(); }

    void serve_requests() {
        std::array<Totals, worker_count> by_thread{};
        perflab::on_each_core([&](std::size_t thread) {
            by_thread[thread] = serve(thread == 0 ? io.first : io.second);
        });
        collect_into(by_thread[0]);
        std::ranges::transform(by_thread[0], by_thread[1], io.collected.begin(), combined);
    }

    void play_rounds() {
        const std::size_t count = io.steps[0].size();
        std::array returned{io.returned[0].data(), io.returned[1].data()};
        Traffic* left = io.left.data();
        for (std::size_t start = 0; start < count; start += io.round_length[0]) {
            const std::size_t length = std::min<std::size_t>(io.round_length[0], count - start);
            perflab::on_each_core([&](std::size_t thread) {
                const std::span<const Step> steps = io.steps[thread];
                returned[thread] = take_steps(steps.subspan(start, length), returned[thread]);
            });
            for (std::size_t worker = 0; worker < worker_count; ++worker) {
                *left++ = collect(worker);
            }
        }
    }
};

}  // namespace

PERFLAB_DRIVER(ServerDriver)
