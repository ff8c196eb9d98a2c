// Runs the cases that its input names, so that tools/compare_library.py can interleave two
// programs: `stepper CPU,CPU`. It prints the workloads' names, and then answers each line with
// another.
//
//   timed WORKLOAD SEED  ->  NANOSECONDS_PER_ITEM DIGEST
//   untimed SIZE SEED    ->  NANOSECONDS_PER_ITEM DIGEST
#include <iostream>
#include <string>

#include "judge/system.hpp"
#include "workbench/rig/rig.hpp"

int main(int argc, char** argv) {
    using namespace perflab;
    if (argc != 2) {
        std::cerr << "This program is started by tools/compare_library.py.\n";
        return 2;
    }
    Rig rig(numbers_in<int>(argv[1]));
    const Plan plan = make_workload()->plan();
    for (const TimedWorkload& workload : plan.workloads) {
        std::cout << workload.name << '\t';
    }
    std::cout << '\n';
    std::string kind;
    // Reading flushes the last answer.
    for (std::size_t number = 0, seed = 0; std::cin >> kind >> number >> seed;) {
        const bool timed = kind == "timed";
        const std::size_t size = timed ? plan.for_workload(number).timed_size : number;
        rig.open_case(
            {.size = size, .timed = timed, .random = Random(seed), .workload = timed ? number : 0});
        std::chrono::duration<double, std::nano> taken{};
        std::uint64_t digest = 0;
        // As in the judge, a warm-up and two timed calls.
        for (int call = 0; call < 3; ++call) {
            rig.feed();
            const auto start = Clock::now();
            rig.call();
            taken += (Clock::now() - start) * (call > 0 ? 1 : 0);
            digest = Random(digest ^ rig.digest_answer()).next();
        }
        std::cout << taken.count() / 2 / static_cast<double>(size + (size == 0 ? 1 : 0)) << ' '
                  << digest << '\n';
    }
}
