// Finds the capacity from a growing block of memory, and the ways and the line from that.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

double best_time(Machine& machine, unsigned count, unsigned stride, unsigned last_shift = 0) {
    std::vector<std::uint32_t> offsets(count);
    for (unsigned i = 0; i < count; ++i) {
        offsets[i] = i * stride;
    }
    offsets.back() += last_shift;
    double best = 1e9;
    for (int reading = 0; reading < 5; ++reading) {
        best = std::min(best, machine.time_per_load(offsets));
    }
    return best;
}

}  // namespace

CacheShape probe(Machine& machine) {
    const double limit = 1.11 * best_time(machine, 1, 8);
    unsigned capacity = 1024;
    for (unsigned way = least_way_bytes; way <= most_way_bytes; way *= 2) {
        for (unsigned size = (capacity / way + 1) * way; size <= 16 * way; size += way) {
            if (best_time(machine, size / 256, 256) > limit) {
                break;
            }
            capacity = size;
        }
    }
    unsigned ways = 1;
    while (ways < 16 && best_time(machine, ways + 1, 131'072) < limit) {
        ++ways;
    }
    unsigned line = 16;
    while (line < 256 && best_time(machine, ways + 1, 131'072, line) > limit) {
        line *= 2;
    }
    return {line, ways, capacity};
}
