#include "lexer.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "task.hpp"

namespace {

const std::set<std::string> keywords = {"and", "or", "not", "for"};

// The longer ones come first, so that "<=" is not read as "<" and "=".
const std::vector<std::string> symbols = {"<=", ">=", "==", "!=", "<", ">", "=", "+",
                                          "-",  "*",  "/",  "(",  ")", "[", "]", ","};

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r'; }

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

bool starts_name(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool continues_name(char c) { return starts_name(c) || is_digit(c) || c == '.'; }

class Lexer {
public:
    explicit Lexer(const std::string& line) : line_(line) {}

    Token next() {
        while (is_space(peek())) {
            ++position_;
        }
        if (position_ == line_.size() || peek() == '#') {
            return {TokenKind::end, ""};
        }
        if (starts_name(peek())) {
            return read_word();
        }
        if (is_digit(peek())) {
            return read_number();
        }
        return read_symbol();
    }

private:
    char peek(std::size_t ahead = 0) const {
        return position_ + ahead < line_.size() ? line_[position_ + ahead] : '\n';
    }

    std::string read_while(bool (*belongs)(char)) {
        std::string text;
        while (belongs(peek())) {
            text += line_[position_++];
        }
        return text;
    }

    Token read_word() {
        const std::string word = read_while(continues_name);
        return {keywords.contains(word) ? TokenKind::keyword : TokenKind::name, word};
    }

    Token read_number() {
        std::string text = read_while(is_digit);
        if (peek() == '.' && is_digit(peek(1))) {
            ++position_;
            text += '.' + read_while(is_digit);
        }
        if (static_cast<std::size_t>(std::ranges::count_if(text, is_digit)) > max_digits) {
            throw RuleError("the number " + text + " has too many digits");
        }
        return {TokenKind::number, text};
    }

    Token read_symbol() {
        for (const std::string& symbol : symbols) {
            if (line_.compare(position_, symbol.size(), symbol) == 0) {
                position_ += symbol.size();
                return {TokenKind::symbol, symbol};
            }
        }
        throw RuleError(std::string("unexpected character ") + peek());
    }

    const std::string& line_;
    std::size_t position_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const std::string& line) {
    if (line.size() > max_line_length) {
        throw RuleError("the line is too long");
    }
    Lexer lexer(line);
    std::vector<Token> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().kind != TokenKind::end);
    return tokens;
}
