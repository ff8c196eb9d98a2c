// Has the tree of cache lines, but counts in a plain loop. A search is then so many instructions
// that the next one hardly overlaps it.
#include <array>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::size_t width = 8;
constexpr std::size_t ways = width + 1;

struct alignas(64) Node {
    std::array<Time, width> times;

    std::size_t count_before(Time from) const {
        std::size_t count = 0;
        for (const Time time : times) {
            count += time < from;
        }
        return count;
    }
};

class Index : public Timeline {
public:
    explicit Index(std::span<const Time> events) {
        const auto event = [&](std::size_t at) { return at < events.size() ? events[at] : never; };
        // The leaves hold every event in order, and then at least one `never`.
        leaves_.resize(events.size() / width + 1);
        for (std::size_t at = 0; at < leaves_.size() * width; ++at) {
            leaves_[at / width].times[at % width] = event(at);
        }
        // A node above them holds the last event under each of its children but the ninth.
        for (std::size_t count = leaves_.size(), covered = width; count > 1; covered *= ways) {
            count = (count + ways - 1) / ways;
            std::vector<Node>& level = *levels_.emplace(levels_.begin(), count);
            for (std::size_t node = 0; node < count; ++node) {
                for (std::size_t way = 0; way < width; ++way) {
                    level[node].times[way] = event((node * ways + way + 1) * covered - 1);
                }
            }
        }
    }

    Time next_event(Time from) const override {
        std::size_t node = 0;
        for (const std::vector<Node>& level : levels_) {
            node = node * ways + level[node].count_before(from);
        }
        const Node& leaf = leaves_[node];
        return leaf.times[leaf.count_before(from)];
    }

private:
    std::vector<std::vector<Node>> levels_;  // the root first
    std::vector<Node> leaves_;
};

}  // namespace

std::unique_ptr<Timeline> index_events(std::span<const Time> events) {
    return std::make_unique<Index>(events);
}
