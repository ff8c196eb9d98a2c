// The series and records by name, in a standard hash table as in the starter.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "program.hpp"

class Symbols {
public:
    explicit Symbols(std::size_t /*most*/) {}

    const Operand* find(std::string_view name) const {
        const auto found = values_.find(std::string(name));
        return found == values_.end() ? nullptr : &found->second;
    }

    void add(std::string_view name, const Operand& value) { values_.emplace(name, value); }

private:
    std::unordered_map<std::string, Operand> values_;
};
