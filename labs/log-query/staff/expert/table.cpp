#include "table.hpp"

#include <algorithm>
#include <vector>

namespace {

void append_label(std::string& table, const Value& label) {
    table += '\t';
    if (label.type != Value::string) {
        table += label.type == Value::integer ? std::to_string(label.number) : "-";
        return;
    }
    table += '"';
    for (const unsigned char c : label.text) {
        table += c < ' ' ? '?' : static_cast<char>(c);
    }
    table += '"';
}

}  // namespace

std::string write_table(const Tally& tally, const Query& query) {
    using Ranked = std::pair<std::int64_t, const Group*>;
    std::vector<Ranked> ranked;
    for (const Group& group : tally.groups.all()) {
        const std::int64_t scores[] = {group.count, static_cast<std::int64_t>(group.sum),
                                       group.max};
        ranked.emplace_back(scores[int(query.rank_by)], &group);
    }
    std::string table = std::to_string(tally.lines) + " lines, " + std::to_string(tally.matched) +
                        " matched, " + std::to_string(ranked.size()) + " groups\n";
    const std::span top(ranked.data(), std::min(query.limit, ranked.size()));
    std::ranges::partial_sort(ranked, ranked.begin() + top.size(), [](Ranked a, Ranked b) {
        return a.first != b.first ? a.first > b.first : a.second->key < b.second->key;
    });
    for (const auto& [score, group] : top) {
        table += std::to_string(group->count);
        append_label(table, {Value::integer, static_cast<std::int64_t>(group->sum)});
        append_label(table,
                     {group->max == Group::no_max ? Value::none : Value::integer, group->max});
        for (const Value& label : std::span(group->key).first(query.group_by.size())) {
            append_label(table, label);
        }
        table += '\n';
    }
    return table;
}
