// A recursive-descent parser for JSON.
#include "json_parser.hpp"

#include <cstdlib>
#include <utility>
#include <vector>

#include "json_lexer.hpp"

namespace {

JsonValue number_from(const std::string& text) {
    const std::string digits = text.starts_with('-') ? text.substr(1) : text;
    const bool is_whole =
        !digits.empty() && digits.find_first_not_of("0123456789") == std::string::npos;
    if (is_whole && digits.size() <= max_integer_digits) {
        return JsonValue(std::int64_t{std::stoll(text)});
    }
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (*end != '\0') {
        throw JsonError(text + " is not a number");
    }
    return JsonValue(value);
}

JsonValue literal_from(const std::string& word) {
    if (word == "true" || word == "false") {
        return JsonValue(word == "true");
    }
    if (word != "null") {
        throw JsonError("unexpected word " + word);
    }
    return JsonValue(nullptr);
}

class Parser {
public:
    explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

    std::optional<JsonValue> parse_document() {
        if (peek().kind == Token::Kind::end) {
            return std::nullopt;
        }
        expect("{");
        JsonValue object = parse_object(1);
        if (peek().kind != Token::Kind::end) {
            throw JsonError("there is more after the object");
        }
        return object;
    }

private:
    JsonValue parse_value(std::size_t depth) {
        if (accept("{")) {
            return parse_object(depth + 1);
        }
        if (accept("[")) {
            return parse_array(depth + 1);
        }
        const Token token = advance();
        switch (token.kind) {
            case Token::Kind::string:
                return JsonValue(token.text);
            case Token::Kind::number:
                return number_from(token.text);
            case Token::Kind::word:
                return literal_from(token.text);
            default:
                throw JsonError("a value is missing");
        }
    }

    JsonValue parse_object(std::size_t depth) {
        check_depth(depth);
        JsonValue::Object members;
        if (!accept("}")) {
            do {
                const Token name = advance();
                if (name.kind != Token::Kind::string) {
                    throw JsonError("a member's name is missing");
                }
                expect(":");
                members[name.text] = parse_value(depth);
            } while (accept(","));
            expect("}");
        }
        return JsonValue(std::move(members));
    }

    JsonValue parse_array(std::size_t depth) {
        check_depth(depth);
        JsonValue::Array elements;
        if (!accept("]")) {
            do {
                elements.push_back(parse_value(depth));
            } while (accept(","));
            expect("]");
        }
        return JsonValue(std::move(elements));
    }

    static void check_depth(std::size_t depth) {
        if (depth > max_depth) {
            throw JsonError("it is nested too deeply");
        }
    }

    const Token& peek() const { return tokens_[position_]; }

    Token advance() { return tokens_[position_++]; }

    bool accept(const std::string& mark) {
        if (peek().kind != Token::Kind::punctuation || peek().text != mark) {
            return false;
        }
        advance();
        return true;
    }

    void expect(const std::string& mark) {
        if (!accept(mark)) {
            throw JsonError("expected " + mark);
        }
    }

    std::vector<Token> tokens_;
    std::size_t position_ = 0;
};

}  // namespace

std::optional<JsonValue> parse_line(const std::string& line) {
    return Parser(tokenize(line)).parse_document();
}
