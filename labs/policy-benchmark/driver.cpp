#include "perflab/driver.hpp"

#include <string>

#include "buffers.hpp"
#include "task.hpp"

namespace {

perflab::Random traffic(0);

// Keeps each benchmark's median, and prints nothing.
class Medians : public benchmark::BenchmarkReporter {
public:
    explicit Medians(std::span<double> nanoseconds) : nanoseconds_(nanoseconds) {}

    bool ReportContext(const Context& /*unused*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median") {
                nanoseconds_[std::stoul(run.run_name.function_name)] = run.GetAdjustedRealTime();
            }
        }
    }

private:
    std::span<double> nanoseconds_;
};

class BenchmarkDriver : public perflab::Driver<Buffers> {
public:
    void call() override {
        traffic = perflab::Random(io.traffic_seed[0]);
        std::ranges::fill(io.nanoseconds, 0);
        benchmark::ClearRegisteredBenchmarks();
        for (std::size_t i = 0; i < io.designs.size(); ++i) {
            const auto body = [this, i](benchmark::State& state) { measure(state, io.designs[i]); };
            benchmark::RegisterBenchmark(std::to_string(i).c_str(), body)
                ->Iterations(40)
                ->Repetitions(5);
        }
        Medians medians(io.nanoseconds);
        if (io.designs.size() != 0) {
            benchmark::RunSpecifiedBenchmarks(&medians);
        }
    }
};

}  // namespace

struct Policy::Parts : Implementation {
    using Implementation::Implementation;
};

Policy::Policy(const Design& design) : parts_(std::make_unique<Parts>(design)) {}
Policy::~Policy() = default;

std::uint32_t Policy::pick_server(std::uint32_t flow) const noexcept {
    return parts_->pick_server(flow);
}

std::span<const std::byte> Policy::memory() const { return parts_->memory(); }

std::uint32_t next_flow() { return static_cast<std::uint32_t>(traffic.next()); }

void evict(std::span<const std::byte> memory) { evict_lines(memory); }

PERFLAB_DRIVER(BenchmarkDriver)
