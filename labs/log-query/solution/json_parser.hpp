#pragma once

#include <optional>
#include <string>

#include "json_value.hpp"

// Returns nothing for a blank line. Throws a JsonError for one that is not a JSON object.
std::optional<JsonValue> parse_line(const std::string& line);
