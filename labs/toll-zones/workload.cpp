#include "perflab/workload.hpp"

#include <optional>

#include "buffers.hpp"
#include "generate/extreme_maps.hpp"
#include "generate/odd_maps.hpp"
#include "generate/usual_maps.hpp"

namespace {

struct LabWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.workloads = {{"city", 7000}, {"country", 9000}, {"motorways", 11'000}},
                .edge_sizes = {127, 128, 129, 256, 257},
                .small_sizes = 24,
                .largest_size = 90'000,
                .large_shapes = {{70'000, 3, 300},
                                 {1, 70'000, 300},
                                 {300, 4, 3000},
                                 {70'000, 4, 800},
                                 {1, 100'000, 50},
                                 {1, 3, 150'000}},
                .long_lives = {6},
                .size_name = "fixes"};
    }

    void setup(perflab::Case& test) override {
        if (test.timed) {
            usual_.emplace(test.random, static_cast<UsualMap::Kind>(test.workload));
            usual_->tables().copy_to(given);
            return;
        }
        const std::size_t budget = 2'000'000 / (test.size + 1000);
        const std::size_t zones =
            test.dimension("zones", 0, std::min<std::size_t>(budget / 4, 300));
        const std::size_t vertices =
            test.dimension("most vertices per ring", 3, budget / (zones + 1));
        if ((extreme_ = ExtremeMap::of_shape(zones, vertices, test.size))) {
            extreme_->tables().copy_to(given);
            return;
        }
        odd_.emplace(test.random, zones, vertices);
        odd_->tables().copy_to(given);
    }

    void generate(perflab::Case& test) override {
        const auto drive = [&](const auto& map) {
            map.drive(test.random, test.size).copy_to(given);
        };
        test.timed ? drive(*usual_) : extreme_ ? drive(*extreme_) : drive(*odd_);
    }

    // A wrong bill is shown beside its trace, and that trace's first fixes.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input != &given.fixes) {
            return &input == &given.traces ? std::optional(index) : std::nullopt;
        }
        std::size_t first = 0;
        for (const TraceRow& trace : std::span(given.traces).first(index)) {
            first += trace.fixes;
        }
        return first;
    }

private:
    std::optional<UsualMap> usual_;
    std::optional<OddMap> odd_;
    std::optional<ExtremeMap> extreme_;
};

}  // namespace

PERFLAB_WORKLOAD(LabWorkload)
