// Stage 5 has the final evaluator, but still finds its tokens with the library's general tools.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "task.hpp"
#include "token.hpp"

class Lexer {
public:
    explicit Lexer(std::string_view text) : rest_(text.substr(0, text.find('\n'))) {}

    void read(Token& token) {
        take_while([](int c) { return c == ' ' || c == '\t' || c == '\r'; });
        if (rest_.empty() || rest_[0] == '#') {
            token.kind = TokenKind::end;
        } else if (!take_while(isdigit, false).empty()) {
            read_number(token);
        } else if (rest_[0] == '_' || !take_while(isalpha, false).empty()) {
            token.text = take_while([](int c) { return isalnum(c) || c == '_' || c == '.'; });
            token.kind = keyword_or_name(token.text);
        } else {
            read_symbol(token);
        }
    }

private:
    template <class Test>
    std::string_view take_while(Test belongs, bool consume = true) {
        const auto end = std::ranges::find_if(rest_, [&](unsigned char c) { return !belongs(c); });
        const std::string_view taken(rest_.begin(), end);
        rest_.remove_prefix(consume ? taken.size() : 0);
        return taken;
    }

    void read_number(Token& token) {
        std::string text(take_while(isdigit));
        const bool has_point = rest_.size() > 1 && rest_[0] == '.' &&
                               isdigit(static_cast<unsigned char>(rest_[1])) != 0;
        if (has_point) {
            rest_.remove_prefix(1);
            text.append(".").append(take_while(isdigit));
        }
        token.kind = TokenKind::invalid;
        if (text.size() - has_point <= max_digits) {
            token.kind = has_point ? TokenKind::decimal : TokenKind::integer;
            token.value = std::stod(text);
        }
    }

    void read_symbol(Token& token) {
        token.kind = TokenKind::invalid;
        for (const auto& [text, kind] : symbol_spellings) {
            if (rest_.starts_with(text)) {
                rest_.remove_prefix(text.size());
                token.kind = kind;
                return;
            }
        }
    }

    std::string_view rest_;
};
