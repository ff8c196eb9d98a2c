#include <vector>

#include "task.hpp"

namespace {

// Reads `bytes` of memory, one load for each line of the usual size.
double time_to_read(Machine& machine, std::uint32_t bytes) {
    std::vector<std::uint32_t> offsets;
    for (std::uint32_t offset = 0; offset < bytes; offset += 64) {
        offsets.push_back(offset);
    }
    return machine.time_per_load(offsets);
}

}  // namespace

// Doubles the memory until reading it gets slower, and guesses the rest.
CacheShape probe(Machine& machine) {
    const double fast = time_to_read(machine, 1024);
    std::uint32_t capacity = 1024;
    while (capacity < 256 * 1024 && time_to_read(machine, 2 * capacity) < 1.5 * fast) {
        capacity *= 2;
    }
    return {.line_bytes = 64, .ways = 8, .capacity_bytes = capacity};
}
