// Splits one line into tokens.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

// The line is not a valid rule.
class RuleError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class TokenKind { name, keyword, number, symbol, end };

struct Token {
    TokenKind kind;
    std::string text;
};

// The last token is always an `end`. Throws a RuleError at a character that starts no token.
std::vector<Token> tokenize(const std::string& line);
