// A vector of cache lines for each level. The lowest holds all the times in order, and each level
// above it holds the last time of every line below, so a node has eight children.

#include <algorithm>
#include <bit>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "task.hpp"

namespace {

struct alignas(64) Line {
    Time times[8];

    int rank(Time from) const {
#ifdef __AVX2__
        const __m256i key = _mm256_set1_epi64x(from);
        int earlier = 0;
        for (int i = 0; i < 8; i += 4) {
            const __m256i four = _mm256_load_si256(reinterpret_cast<const __m256i*>(times + i));
            const unsigned bytes = _mm256_movemask_epi8(_mm256_cmpgt_epi64(key, four));
            earlier += std::popcount(bytes);
        }
        return earlier / 8;
#else
        return std::ranges::count_if(times, [from](Time time) { return time < from; });
#endif
    }
};

class Index : public Timeline {
public:
    explicit Index(std::span<const Time> events) {
        std::vector<Time> times(events.begin(), events.end());
        times.push_back(never);  // so that every seek finds something
        do {
            times.resize((times.size() + 7) / 8 * 8, never);
            std::vector<Line> level(times.size() / 8);
            std::vector<Time> lasts;
            for (std::size_t i = 0; i < level.size(); ++i) {
                std::copy_n(&times[i * 8], 8, level[i].times);
                lasts.push_back(level[i].times[7]);
            }
            levels_.insert(levels_.begin(), std::move(level));
            times = std::move(lasts);
        } while (times.size() > 1);
    }

    Time next_event(Time from) const override {
        std::size_t index = 0;
        for (const std::vector<Line>& level : levels_) {
            index = index * 8 + level[index].rank(from);
        }
        return levels_.back()[index / 8].times[index % 8];
    }

private:
    std::vector<std::vector<Line>> levels_;  // the root first
};

}  // namespace

std::unique_ptr<Timeline> index_events(std::span<const Time> events) {
    return std::make_unique<Index>(events);
}
