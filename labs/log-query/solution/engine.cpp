#include <optional>
#include <string>

#include "filter.hpp"
#include "groups.hpp"
#include "json_parser.hpp"
#include "line_reader.hpp"
#include "table.hpp"
#include "task.hpp"

namespace {

Label label_at(const JsonValue& record, const Path& path) {
    if (const auto* number = record.find_as<std::int64_t>(path)) {
        return *number;
    }
    if (const auto* text = record.find_as<std::string>(path)) {
        return *text;
    }
    return {};
}

GroupKey key_of(const JsonValue& record, const Query& query) {
    GroupKey key;
    for (const Path& path : query.group_by) {
        key.push_back(label_at(record, path));
    }
    return key;
}

// An empty path leads to the whole object, which is not an integer.
std::optional<std::int64_t> measure_of(const JsonValue& record, const Query& query) {
    const auto* number = record.find_as<std::int64_t>(query.measure);
    return number == nullptr ? std::nullopt : std::optional(*number);
}

}  // namespace

std::string run_query(int log, const Query& query) {
    LineReader reader(log);
    Counts counts;
    Groups groups;
    for (std::string line; reader.read_line(line);) {
        const std::optional<JsonValue> record = parse_line(line);
        if (!record) {
            continue;
        }
        ++counts.lines;
        if (meets_all(*record, query.where)) {
            ++counts.matched;
            groups.add(key_of(*record, query), measure_of(*record, query));
        }
    }
    counts.groups = groups.size();
    return write_table(counts, groups.top(query.rank_by, query.limit));
}
