#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "environment.hpp"
#include "formula.hpp"
#include "task.hpp"

struct Rule {
    Kind kind;  // record or alert
    std::string name;
    FormulaPtr formula;
    std::uint32_t hold = 1;  // for how many samples an alert's condition must hold
};

// Returns nothing for a blank line. Throws a RuleError for one that is not a valid rule.
std::optional<Rule> parse_rule(const std::string& line, const Environment& environment);
