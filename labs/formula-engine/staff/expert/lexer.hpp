// Reads one line's tokens on demand. A token is a view of the line, and nothing is allocated.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "task.hpp"
#include "token.hpp"

class Lexer {
public:
    // Reads the first line of `text`, whose '\n' ends every scan.
    explicit Lexer(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

    void read(Token& token) {
        at_ += *at_ == ' ';  // the usual case, without a branch
        while (is(*at_, space)) {
            ++at_;
        }
        if (is(*at_, letter)) {
            read_word(token);
        } else if (is(*at_, digit)) {
            read_number(token);
        } else {
            token.kind = read_symbol();
        }
    }

private:
    enum Class : std::uint8_t { space = 1, letter = 2, digit = 4, dot = 8 };

    static constexpr auto classes = [] {
        std::array<std::uint8_t, 256> table{};
        for (char c = 'a'; c <= 'z'; ++c) {
            table[c] = table[c - 'a' + 'A'] = letter;
        }
        for (char c = '0'; c <= '9'; ++c) {
            table[c] = digit;
        }
        table[' '] = table['\t'] = table['\r'] = space;
        table['_'] = letter;
        table['.'] = dot;
        return table;
    }();

    static constexpr auto symbols = [] {
        std::array<TokenKind, 256> table{};
        for (const auto& [text, kind] : symbol_spellings) {
            if (text.size() == 1) {
                table[text[0]] = kind;
            }
        }
        table['\n'] = table['#'] = TokenKind::end;
        return table;
    }();

    static bool is(char c, unsigned wanted) {
        return (classes[static_cast<unsigned char>(c)] & wanted) != 0;
    }

    void read_word(Token& token) {
        const char* const start = at_;
#ifdef __AVX2__
        // A loop over the bytes would mispredict at the end of nearly every name.
        if (end_ - at_ > 32) {
            using Bytes [[gnu::vector_size(32)]] = unsigned char;
            Bytes c;
            std::memcpy(&c, at_, sizeof c);
            const auto in_name = ((c | 0x20) - 'a' < 26) | (c - '0' < 10) | (c == '_') | (c == '.');
            at_ +=
                std::countr_one(static_cast<std::uint32_t>(_mm256_movemask_epi8(__m256i(in_name))));
        }
#endif
        while (is(*at_, letter | digit | dot)) {
            ++at_;
        }
        token.text = {start, at_};
        token.kind = token.text.size() > 3 ? TokenKind::name : keyword_or_name(token.text);
    }

    // Fifteen digits and a power of ten are both exact, so their quotient is correctly rounded.
    void read_number(Token& token) {
        const char* const start = at_;
        std::uint64_t digits = 0;
        double scale = 1;
        for (; is(*at_, digit); ++at_) {
            digits = digits * 10 + (*at_ - '0');
        }
        const bool has_point = *at_ == '.' && is(at_[1], digit);
        if (has_point) {
            for (++at_; is(*at_, digit); ++at_) {
                digits = digits * 10 + (*at_ - '0');
                scale *= 10;
            }
        }
        token.value = static_cast<double>(digits) / scale;
        token.kind = has_point ? TokenKind::decimal : TokenKind::integer;
        if (static_cast<std::size_t>(at_ - start - has_point) > max_digits) {
            token.kind = TokenKind::invalid;
        }
    }

    TokenKind read_symbol() {
        const char first = *at_;
        const TokenKind kind = symbols[static_cast<unsigned char>(first)];
        if (kind == TokenKind::end || *++at_ != '=') {
            return kind;
        }
        for (const auto& [text, longer] : symbol_spellings) {
            if (text.size() == 2 && text[0] == first) {
                ++at_;
                return longer;
            }
        }
        return kind;
    }

    const char* at_;
    const char* end_;
};
