// Splits JSON text into tokens.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

class JsonError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Token {
    enum class Kind { punctuation, string, number, word, end };

    Kind kind;
    std::string text;  // a string's is without its quotes, and has its escapes decoded
};

// The last token is always an `end`. Throws a JsonError at anything that is not a token.
std::vector<Token> tokenize(const std::string& text);
