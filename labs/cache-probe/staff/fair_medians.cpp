// Takes medians, and works downwards from the largest values.
#include <algorithm>
#include <array>
#include <vector>

#include "task.hpp"

namespace {

// The second half of the offsets is moved on by `shift`.
double median_time(Machine& machine, unsigned count, unsigned stride, unsigned shift = 0) {
    std::vector<std::uint32_t> offsets(count);
    for (unsigned i = 0; i < count; ++i) {
        offsets[i] = i * stride + (i >= count / 2 ? shift : 0);
    }
    std::array<double, 9> times;
    std::ranges::generate(times, [&] { return machine.time_per_load(offsets); });
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace

CacheShape probe(Machine& machine) {
    const double slow = 1.1 * median_time(machine, 1, 8);
    CacheShape shape{256, 16, 0};
    while (shape.ways > 1 && median_time(machine, shape.ways, 65'536) > slow) {
        --shape.ways;
    }
    unsigned stride = most_way_bytes;
    while (stride > least_way_bytes && median_time(machine, 2 * shape.ways, stride / 2) > slow) {
        stride /= 2;
    }
    while (shape.line_bytes > 16 &&
           median_time(machine, 2 * shape.ways, stride, shape.line_bytes / 2) < slow) {
        shape.line_bytes /= 2;
    }
    shape.capacity_bytes = stride * shape.ways;
    return shape;
}
