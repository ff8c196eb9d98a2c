// Keeps one table, but takes it from calloc and leaves it untouched. Each page still faults when an
// image first uses it.
#include <algorithm>
#include <cstdlib>
#include <new>

#include "task.hpp"

namespace {

Summary tally(std::span<const std::uint32_t> pixels, std::uint32_t* counts) {
    std::uint32_t colours = 0;
    // The count is above the inverted colour, so that a tie goes to the lowest colour.
    std::uint64_t best = UINT32_MAX;
    for (const std::uint32_t colour : pixels) {
        const std::uint64_t count = ++counts[colour];
        colours += count == 1;
        best = std::max(best, count << 32 | ~colour);
    }
    return {colours, ~static_cast<std::uint32_t>(best), static_cast<std::uint32_t>(best >> 32)};
}

class TableAnalyser : public Analyser {
public:
    explicit TableAnalyser(int depth)
        : counts_(static_cast<std::uint32_t*>(
                      std::calloc(std::size_t{1} << depth, sizeof(std::uint32_t))),
                  &std::free) {
        if (!counts_) {
            throw std::bad_alloc();
        }
    }

    Summary summarise(std::span<const std::uint32_t> pixels) override {
        const Summary summary = tally(pixels, counts_.get());
        for (const std::uint32_t colour : pixels) {
            counts_[colour] = 0;
        }
        return summary;
    }

private:
    std::unique_ptr<std::uint32_t[], decltype(&std::free)> counts_;  // all zero between images
};

}  // namespace

std::unique_ptr<Analyser> make_analyser(int depth) {
    return std::make_unique<TableAnalyser>(depth);
}
