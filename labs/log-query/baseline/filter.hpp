// Decides whether a line meets a query's conditions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "json_value.hpp"
#include "task.hpp"

template <class Type>
bool compare(const Type& value, Comparison comparison, const Type& operand) {
    switch (comparison) {
        case Comparison::equal:
            return value == operand;
        case Comparison::not_equal:
            return value != operand;
        case Comparison::less:
            return value < operand;
        case Comparison::less_or_equal:
            return value <= operand;
        case Comparison::greater:
            return value > operand;
        case Comparison::greater_or_equal:
            return value >= operand;
        case Comparison::contains:
            break;
    }
    return false;
}

// A value that is missing, or is not of the operand's type, meets no condition: not even !=.
inline bool meets(const JsonValue& record, const Condition& condition) {
    if (const auto* operand = std::get_if<std::int64_t>(&condition.operand)) {
        const auto* value = record.find_as<std::int64_t>(condition.path);
        return value != nullptr && compare(*value, condition.comparison, *operand);
    }
    const auto& operand = std::get<std::string>(condition.operand);
    const auto* value = record.find_as<std::string>(condition.path);
    if (value != nullptr && condition.comparison == Comparison::contains) {
        return value->find(operand) != std::string::npos;
    }
    return value != nullptr && compare(*value, condition.comparison, operand);
}

inline bool meets_all(const JsonValue& record, const std::vector<Condition>& conditions) {
    return std::ranges::all_of(conditions,
                               [&](const Condition& each) { return meets(record, each); });
}
