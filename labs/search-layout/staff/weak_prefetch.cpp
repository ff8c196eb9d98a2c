// A branchless binary search that prefetches both places that the next step may read.
#include <vector>

#include "task.hpp"

namespace {

class Index : public Timeline {
public:
    explicit Index(std::span<const Time> events) {
        events_.reserve(events.size() + 1);
        events_.assign(events.begin(), events.end());
        events_.push_back(never);
    }

    Time next_event(Time from) const override {
        const Time* first = events_.data();
        for (std::size_t left = events_.size(); left > 1; left -= left / 2) {
            const std::size_t next_half = (left - left / 2) / 2;
            __builtin_prefetch(first + next_half);
            __builtin_prefetch(first + left / 2 + next_half);
            first += (first[left / 2 - 1] < from) * (left / 2);
        }
        return *first;
    }

private:
    std::vector<Time> events_;
};

}  // namespace

std::unique_ptr<Timeline> index_events(std::span<const Time> events) {
    return std::make_unique<Index>(events);
}
