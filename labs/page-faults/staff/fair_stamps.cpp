// Keeps one table and never clears it. Each counter is stamped with the number of the image that
// last used it, and counts as zero for any other.

#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

struct Counter {
    std::uint32_t image;
    std::uint32_t count;
};

class StampAnalyser : public Analyser {
public:
    explicit StampAnalyser(int depth) : counters_(std::size_t{1} << depth) {}

    Summary summarise(std::span<const std::uint32_t> pixels) override {
        if (++image_ == 0) {  // the numbers have wrapped round, so old stamps would look new
            std::ranges::fill(counters_, Counter{});
        }
        std::uint32_t colours = 0;
        std::uint64_t best = UINT32_MAX;
        for (const std::uint32_t colour : pixels) {
            Counter& counter = counters_[colour];
            if (counter.image != image_) {
                counter = {image_, 0};
            }
            const std::uint64_t count = ++counter.count;
            colours += count == 1;
            best = std::max(best, count << 32 | ~colour);
        }
        return {colours, ~static_cast<std::uint32_t>(best), static_cast<std::uint32_t>(best >> 32)};
    }

private:
    std::vector<Counter> counters_;
    std::uint32_t image_ = 0;
};

}  // namespace

std::unique_ptr<Analyser> make_analyser(int depth) {
    return std::make_unique<StampAnalyser>(depth);
}
