#pragma once

#include <cstdint>
#include <string_view>

#include "program.hpp"
#include "symbols.hpp"
#include "task.hpp"

struct Rule {
    Kind kind = Kind::invalid;
    std::string_view name{};
    Operand result{};
    std::uint32_t hold = 1;
};

// Parses the first line of `text` in one pass, and leaves its steps in `program`.
Rule compile_rule(std::string_view text, const Symbols& symbols, Program& program);
