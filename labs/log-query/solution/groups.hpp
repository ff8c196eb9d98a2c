// Gathers lines into groups, and ranks those.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "task.hpp"

// A variant orders its alternatives as they are listed, which is the order that the table needs.
using Label = std::variant<std::monostate, std::int64_t, std::string>;
using GroupKey = std::vector<Label>;

struct Totals {
    std::uint64_t count = 0;
    std::int64_t sum = 0;
    std::optional<std::int64_t> max;
};

struct Group {
    GroupKey key;
    Totals totals;
};

class Groups {
public:
    void add(const GroupKey& key, std::optional<std::int64_t> measure);

    std::size_t size() const { return totals_.size(); }
    // The first `limit` groups, highest first, and in the order of their keys where they tie.
    std::vector<Group> top(Ranking rank_by, std::size_t limit) const;

private:
    std::map<GroupKey, Totals> totals_;
};
