#include "groups.hpp"

#include <algorithm>
#include <functional>

namespace {

// An empty optional is less than any number.
std::optional<std::int64_t> score_of(const Totals& totals, Ranking rank_by) {
    switch (rank_by) {
        case Ranking::count:
            return static_cast<std::int64_t>(totals.count);
        case Ranking::sum:
            return totals.sum;
        case Ranking::max:
            break;
    }
    return totals.max;
}

// Signed overflow is undefined, and the sum has to wrap round.
std::int64_t wrapping_add(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

}  // namespace

void Groups::add(const GroupKey& key, std::optional<std::int64_t> measure) {
    Totals& totals = totals_[key];
    ++totals.count;
    totals.sum = wrapping_add(totals.sum, measure.value_or(0));
    totals.max = std::max(totals.max, measure);
}

std::vector<Group> Groups::top(Ranking rank_by, std::size_t limit) const {
    std::vector<Group> groups;
    for (const auto& [key, totals] : totals_) {
        groups.push_back({key, totals});
    }
    // The map has them in the order of their keys, and a stable sort keeps that among ties.
    std::ranges::stable_sort(groups, std::greater(),
                             [&](const Group& group) { return score_of(group.totals, rank_by); });
    groups.resize(std::min(limit, groups.size()));
    return groups;
}
