// How a report shows one element of a buffer.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <iterator>
#include <string>
#include <type_traits>

namespace perflab {

// A lab may overload this for a type of its own, to show it in the task's terms.
template <class T>
    requires std::is_arithmetic_v<T>
std::string to_text(T value) {
    if constexpr (std::is_same_v<T, char>) {
        return {value};
    } else if constexpr (std::is_floating_point_v<T>) {
        // The fewest digits that give the same number back.
        std::array<char, 48> text{};
        return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
    } else {
        return std::to_string(value);
    }
}

template <class T>
std::string show(const T& value);

template <class... Members>
std::string show_members(const Members&... members) {
    std::string text;
    ((text += ',', text += perflab::show(members)), ...);
    text[0] = '{';
    return text += '}';
}

// Zero unless T is a plain struct of two to six members. Each {} initialises exactly one.
template <class T>
constexpr int member_count = !std::is_aggregate_v<T> || std::is_union_v<T> ? 0
                             : requires { T{{}, {}, {}, {}, {}, {}, {}}; } ? 0
                             : requires { T{{}, {}, {}, {}, {}, {}}; }     ? 6
                             : requires { T{{}, {}, {}, {}, {}}; }         ? 5
                             : requires { T{{}, {}, {}, {}}; }             ? 4
                             : requires { T{{}, {}, {}}; }                 ? 3
                             : requires { T{{}, {}}; }                     ? 2
                                                                           : 0;

// By to_text() if there is one. Otherwise an enum is its number, an array is [1,2], a struct of two
// to six members is {1,2}, and anything else is its bytes.
template <class T>
std::string show(const T& value) {
    if constexpr (requires { to_text(value); }) {
        return to_text(value);
    } else if constexpr (std::is_enum_v<T>) {
        return std::to_string(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (requires { std::begin(value); }) {
        std::string text;
        for (const auto& element : value) {
            text += (text.empty() ? "" : ",") + perflab::show(element);
        }
        return "[" + text + "]";
    } else if constexpr (member_count<T> == 2) {
        const auto& [a, b] = value;
        return show_members(a, b);
    } else if constexpr (member_count<T> == 3) {
        const auto& [a, b, c] = value;
        return show_members(a, b, c);
    } else if constexpr (member_count<T> == 4) {
        const auto& [a, b, c, d] = value;
        return show_members(a, b, c, d);
    } else if constexpr (member_count<T> == 5) {
        const auto& [a, b, c, d, e] = value;
        return show_members(a, b, c, d, e);
    } else if constexpr (member_count<T> == 6) {
        const auto& [a, b, c, d, e, f] = value;
        return show_members(a, b, c, d, e, f);
    } else {
        return perflab::show(std::bit_cast<std::array<unsigned char, sizeof(T)>>(value));
    }
}

}  // namespace perflab
