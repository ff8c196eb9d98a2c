#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

// The binary operators come last, in the order of their precedence.
enum class TokenKind : std::uint8_t {
    invalid,
    end,
    name,
    integer,
    decimal,
    not_,
    for_,
    assign,
    comma,
    open,
    close,
    open_bracket,
    close_bracket,
    or_,
    and_,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    equal,
    not_equal,
    plus,
    minus,
    times,
    divide,
};

struct Token {
    TokenKind kind = TokenKind::invalid;
    std::string_view text;  // of a name
    double value = 0;       // of a number
};

inline constexpr auto symbol_spellings = std::to_array<std::pair<std::string_view, TokenKind>>({
    {"<=", TokenKind::less_or_equal},
    {">=", TokenKind::greater_or_equal},
    {"==", TokenKind::equal},
    {"!=", TokenKind::not_equal},
    {"<", TokenKind::less},
    {">", TokenKind::greater},
    {"=", TokenKind::assign},
    {"+", TokenKind::plus},
    {"-", TokenKind::minus},
    {"*", TokenKind::times},
    {"/", TokenKind::divide},
    {"(", TokenKind::open},
    {")", TokenKind::close},
    {"[", TokenKind::open_bracket},
    {"]", TokenKind::close_bracket},
    {",", TokenKind::comma},
});

inline TokenKind keyword_or_name(std::string_view word) {
    return word == "and"   ? TokenKind::and_
           : word == "or"  ? TokenKind::or_
           : word == "not" ? TokenKind::not_
           : word == "for" ? TokenKind::for_
                           : TokenKind::name;
}
