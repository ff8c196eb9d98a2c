// The Eytzinger layout: a binary tree, stored level by level. The search has no branch on the data,
// and prefetches the line that holds all eight nodes three levels further down.
#include <array>
#include <bit>
#include <vector>

#include "task.hpp"

namespace {

struct alignas(64) Line {
    std::array<Time, 8> times;
};

class Index : public Timeline {
public:
    // The tree is padded to a full one, so that every search takes the same number of steps.
    explicit Index(std::span<const Time> events)
        : size_(std::bit_ceil(events.size() + 1)), lines_(size_ / 8 + 1) {
        lines_[0].times[0] = never;
        fill(1, events);
    }

    Time next_event(Time from) const override {
        const Time* const times = reinterpret_cast<const Time*>(lines_.data());
        std::size_t node = 1;
        while (node < size_ / 8) {
            __builtin_prefetch(&lines_[node]);
            node = 2 * node + (times[node] < from);
        }
        while (node < size_) {
            node = 2 * node + (times[node] < from);
        }
        // The answer is where the search last went left.
        return times[node >> (std::countr_one(node) + 1)];
    }

private:
    void fill(std::size_t node, std::span<const Time>& rest) {
        if (node < size_) {
            fill(2 * node, rest);
            lines_[node / 8].times[node % 8] = rest.empty() ? never : rest.front();
            rest = rest.subspan(rest.empty() ? 0 : 1);
            fill(2 * node + 1, rest);
        }
    }

    std::size_t size_;
    std::vector<Line> lines_;
};

}  // namespace

std::unique_ptr<Timeline> index_events(std::span<const Time> events) {
    return std::make_unique<Index>(events);
}
