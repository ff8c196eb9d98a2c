// The paths of a query as one tree of names, and the values that one line has for them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "block.hpp"
#include "task.hpp"
#include "value.hpp"

// A scan writes to it, so it shares no cache line with the other thread's.
struct alignas(128) Field {
    std::string name;  // with its closing quote
    std::size_t parent = 0;
    std::array<char, 64> padded_name{};  // which can be loaded whole
    std::uint32_t children = 0;          // a bit for each, by its index
    std::vector<const Condition*> conditions{};
    Value value{};
    std::string decoded{};  // holds the value's text, if that has escapes
};

class Fields {
public:
    explicit Fields(const Query& query) : all(1), measure(add(query.measure)) {
        for (const Condition& condition : query.where) {
            const std::size_t index = add(condition.path);
            all[index].conditions.push_back(&condition);
            required |= 1U << index;
        }
        for (const Path& path : query.group_by) {
            keys.push_back(add(path));
        }
    }

    // The first stands for the line's own object, and never has a value. There are at most 29.
    std::vector<Field> all;
    std::size_t measure;
    std::vector<std::size_t> keys;
    std::uint32_t required = 0;  // those that have conditions

private:
    std::size_t add(const Path& path) {
        std::size_t index = 0;
        for (const std::string& name : path) {
            const std::size_t parent = index;
            const auto is_it = [&](const Field& f) {
                return f.parent == parent && f.name == name + '"';
            };
            index = std::ranges::find_if(all, is_it) - all.begin();
            if (index == all.size()) {
                all.push_back({name + '"', parent});
                name.copy(all.back().padded_name.data(), name.size());
                all[parent].children |= 1U << index;
            }
        }
        return index;
    }
};

inline bool meets(const Value& value, const Condition& condition) {
    if (const auto* text = std::get_if<std::string>(&condition.operand)) {
        return value.type == Value::string &&
               (condition.comparison == Comparison::contains
                    ? contains(value.text, *text)
                    : (value.text == *text) == (condition.comparison == Comparison::equal));
    }
    // By comparison, a bit each for whether it holds of a value that is less, equal or greater.
    constexpr std::uint8_t holds[] = {0b010, 0b101, 0b001, 0b011, 0b100, 0b110};
    const std::int64_t operand = std::get<std::int64_t>(condition.operand);
    const int order = (value.number >= operand) + (value.number > operand);
    return value.type == Value::integer && (holds[int(condition.comparison)] >> order & 1) != 0;
}

inline bool meets_its_conditions(const Field& field) {
    return std::ranges::all_of(field.conditions,
                               [&](const Condition* each) { return meets(field.value, *each); });
}
