#include "judge/cases.hpp"

#include <numeric>

#include "judge/worker.hpp"

namespace perflab {
namespace {

constexpr std::size_t cases_per_size = 3;
// The second call finds whatever the first one left behind.
constexpr int calls_per_case = 2;
constexpr std::size_t printed_limit = 4096;

void run_case(Worker& worker, std::size_t size, std::size_t variant) {
    // Fixed seeds: a failure repeats while the student mends it, and resubmitting cannot dodge it.
    Case test{size, false, Random(size * cases_per_size + variant)};
    const auto workload = make_workload();
    workload->setup(test);
    worker.prepare(*workload, size, {.skew_elements = variant});
    for (int call = 0; call < calls_per_case; ++call) {
        workload->generate(test);
        worker.call(*workload);
        worker.examine(*workload, [&] { workload->check(); });
    }
}

}  // namespace

Json run_cases(const Program& program) {
    const Plan plan = make_workload()->plan();
    std::vector<std::size_t> sizes(plan.small_sizes + 1);
    std::iota(sizes.begin(), sizes.end(), 0);
    sizes.insert(sizes.end(), plan.edge_sizes.begin(), plan.edge_sizes.end());

    Worker worker(program, false, 0);
    std::string printed;
    for (const std::size_t size : sizes) {
        for (std::size_t variant = 0; variant < cases_per_size; ++variant) {
            run_case(worker, size, variant);
            printed += worker.take_printed().substr(0, printed_limit - printed.size());
        }
    }
    return Json::object({{"cases", sizes.size() * cases_per_size}, {"printed", printed}});
}

}  // namespace perflab
