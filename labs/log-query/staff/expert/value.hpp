// A value that a query asks for, and how to read one from valid JSON.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "task.hpp"

// The members are in the order in which labels sort. Those that its type does not use are zero.
struct Value {
    enum Type { none, integer, string };

    Type type = none;
    std::int64_t number = 0;
    std::string_view text{};  // in a line, the 64 bytes after it can be read

    auto operator<=>(const Value&) const = default;
};

// `at` is within a string, at its first backslash. Appends the rest and some padding, and returns
// the whole without that.
std::string_view decode_rest(const char* at, std::string& decoded);

inline const char* skip_spaces(const char* at) {
    while (*at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r')) [[unlikely]] {
        ++at;
    }
    return at;
}

// Anything else than an integer gives a Value of no type.
inline void read_integer(const char* at, Value& value) {
    const bool negative = *at == '-';
    const char* const first = at += negative;
    std::uint64_t magnitude = 0;
    for (; *at >= '0' && *at <= '9'; ++at) {
        magnitude = 10 * magnitude + (*at - '0');
    }
    const std::size_t digits = at - first;
    const bool is_integer =
        digits > 0 && digits <= max_integer_digits && *at != '.' && (*at | 0x20) != 'e';
    value = is_integer ? Value{Value::integer,
                               static_cast<std::int64_t>(negative ? -magnitude : magnitude)}
                       : Value{};
}
