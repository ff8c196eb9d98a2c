// A B-tree with a cache line for each node and no pointers. Each time is stored once, so the search
// remembers the best answer that it has passed on the way down.

#include <array>
#include <bit>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "task.hpp"

namespace {

constexpr std::size_t width = 8;

struct alignas(64) Node {
    std::array<Time, width> times;
};

std::size_t count_before(const Node& node, Time from) {
#ifdef __AVX2__
    const __m256i wanted = _mm256_set1_epi64x(from);
    const auto* halves = reinterpret_cast<const __m256i*>(node.times.data());
    const unsigned low =
        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(wanted, halves[0])));
    const unsigned high =
        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(wanted, halves[1])));
    return std::popcount(low | high << 4);
#else
    std::size_t count = 0;
    for (const Time time : node.times) {
        count += time < from;
    }
    return count;
#endif
}

std::size_t child(std::size_t node, std::size_t place) { return node * (width + 1) + place + 1; }

class Index : public Timeline {
public:
    explicit Index(std::span<const Time> events) : nodes_((events.size() + width - 1) / width) {
        fill(0, events);
    }

    Time next_event(Time from) const override {
        Time best = never;
        for (std::size_t node = 0; node < nodes_.size();) {
            const std::size_t place = count_before(nodes_[node], from);
            if (place < width) {
                best = nodes_[node].times[place];
            }
            node = child(node, place);
        }
        return best;
    }

private:
    // Visits the subtree in order, and takes its times from the front of `rest`.
    void fill(std::size_t node, std::span<const Time>& rest) {
        if (node >= nodes_.size()) {
            return;
        }
        for (std::size_t place = 0; place < width; ++place) {
            fill(child(node, place), rest);
            nodes_[node].times[place] = rest.empty() ? never : rest.front();
            rest = rest.subspan(rest.empty() ? 0 : 1);
        }
        fill(child(node, width), rest);
    }

    std::vector<Node> nodes_;
};

}  // namespace

std::unique_ptr<Timeline> index_events(std::span<const Time> events) {
    return std::make_unique<Index>(events);
}
