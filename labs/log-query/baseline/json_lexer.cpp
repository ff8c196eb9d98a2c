#include "json_lexer.hpp"

#include <cctype>
#include <cstdint>
#include <string_view>

namespace {

constexpr std::string_view whitespace = " \t\r";
constexpr std::string_view punctuation = "{}[]:,";
constexpr std::string_view number_characters = "0123456789+-.eE";

bool is_one_of(std::string_view characters, char c) {
    return characters.find(c) != std::string_view::npos;
}

void append_utf8(std::string& text, std::uint32_t code_point) {
    const auto continuation = [&](int shift) {
        return static_cast<char>(0x80 | (code_point >> shift & 0x3f));
    };
    if (code_point < 0x80) {
        text += static_cast<char>(code_point);
    } else if (code_point < 0x800) {
        text += {static_cast<char>(0xc0 | code_point >> 6), continuation(0)};
    } else if (code_point < 0x10000) {
        text += {static_cast<char>(0xe0 | code_point >> 12), continuation(6), continuation(0)};
    } else {
        text += {static_cast<char>(0xf0 | code_point >> 18), continuation(12), continuation(6),
                 continuation(0)};
    }
}

class Lexer {
public:
    explicit Lexer(const std::string& text) : text_(text) {}

    Token next() {
        while (!at_end() && is_one_of(whitespace, peek())) {
            advance();
        }
        if (at_end()) {
            return {Token::Kind::end, ""};
        }
        if (is_one_of(punctuation, peek())) {
            return {Token::Kind::punctuation, std::string(1, advance())};
        }
        if (peek() == '"') {
            return {Token::Kind::string, read_string()};
        }
        if (peek() == '-' || std::isdigit(static_cast<unsigned char>(peek()))) {
            return {Token::Kind::number, read_number()};
        }
        return {Token::Kind::word, read_word()};
    }

private:
    bool at_end() const { return position_ == text_.size(); }

    char peek() const {
        if (at_end()) {
            throw JsonError("the line ends too soon");
        }
        return text_[position_];
    }

    char advance() {
        const char c = peek();
        ++position_;
        return c;
    }

    std::string read_number() {
        std::string number;
        while (!at_end() && is_one_of(number_characters, peek())) {
            number += advance();
        }
        return number;
    }

    std::string read_word() {
        std::string word;
        while (!at_end() && std::isalpha(static_cast<unsigned char>(peek()))) {
            word += advance();
        }
        if (word.empty()) {
            throw JsonError(std::string("unexpected character ") + peek());
        }
        return word;
    }

    std::string read_string() {
        std::string value;
        advance();
        for (char c = advance(); c != '"'; c = advance()) {
            if (c == '\\') {
                read_escape(value);
            } else {
                value += c;
            }
        }
        return value;
    }

    void read_escape(std::string& value) {
        constexpr std::string_view letters = "\"\\/bfnrt";
        constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
        const char letter = advance();
        if (letter == 'u') {
            append_utf8(value, read_code_point());
        } else if (is_one_of(letters, letter)) {
            value += meanings[letters.find(letter)];
        } else {
            throw JsonError(std::string("unknown escape \\") + letter);
        }
    }

    // One beyond U+FFFF is written as two escapes, a high surrogate and a low one.
    std::uint32_t read_code_point() {
        const std::uint32_t unit = read_hex();
        if (unit < 0xd800 || unit > 0xdbff) {
            return unit;
        }
        if (advance() != '\\' || advance() != 'u') {
            throw JsonError("a high surrogate has no low one");
        }
        return 0x10000 + ((unit - 0xd800) << 10) + (read_hex() - 0xdc00);
    }

    std::uint32_t read_hex() {
        std::string digits;
        while (digits.size() < 4) {
            digits += advance();
            if (!std::isxdigit(static_cast<unsigned char>(digits.back()))) {
                throw JsonError("\\u needs four hexadecimal digits");
            }
        }
        return static_cast<std::uint32_t>(std::stoul(digits, nullptr, 16));
    }

    const std::string& text_;
    std::size_t position_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const std::string& text) {
    Lexer lexer(text);
    std::vector<Token> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().kind != Token::Kind::end);
    return tokens;
}
