// Keeps one table, and lists each colour when it first appears. A walk over that list finds the
// commonest colour and sets the counters back to zero.

#include <utility>
#include <vector>

#include "task.hpp"

namespace {

class TableAnalyser : public Analyser {
public:
    explicit TableAnalyser(int depth) : counts_(std::size_t{1} << depth) {}

    Summary summarise(std::span<const std::uint32_t> pixels) override {
        seen_.clear();
        for (const std::uint32_t colour : pixels) {
            if (counts_[colour]++ == 0) {
                seen_.push_back(colour);
            }
        }
        Summary summary{static_cast<std::uint32_t>(seen_.size()), 0, 0};
        for (const std::uint32_t colour : seen_) {
            const std::uint32_t count = std::exchange(counts_[colour], 0);
            if (count > summary.count || (count == summary.count && colour < summary.commonest)) {
                summary.commonest = colour;
                summary.count = count;
            }
        }
        return summary;
    }

private:
    std::vector<std::uint32_t> counts_;
    std::vector<std::uint32_t> seen_;
};

}  // namespace

std::unique_ptr<Analyser> make_analyser(int depth) {
    return std::make_unique<TableAnalyser>(depth);
}
