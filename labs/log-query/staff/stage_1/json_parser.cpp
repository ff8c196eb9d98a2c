// Stage 1: the parser reads the text itself, with no list of tokens in between. It trusts the log
// to be valid, as the specification allows.
#include "json_parser.hpp"

#include <cstring>

#include "value.hpp"

namespace {

std::string read_string(const char*& at) {
    const char* const first = ++at;
    at += std::strcspn(at, "\"\\");
    std::string text(first, at);
    if (*at == '\\') {
        text.resize(decode_rest(at, text).size());
        for (; *at != '"'; ++at) {
            at += *at == '\\';
        }
    }
    ++at;
    return text;
}

// Moves past a comma or the closing bracket, and says whether another element follows.
bool has_more(const char*& at, char closing) {
    at = skip_spaces(at);
    const bool more = *at != closing;
    at = skip_spaces(at + (!more || *at == ','));
    return more;
}

JsonValue read_value(const char*& at) {
    if (*at == '"') {
        return JsonValue(read_string(at));
    }
    if (*at == '{') {
        JsonValue::Object members;
        for (++at; has_more(at, '}');) {
            std::string name = read_string(at);
            at = skip_spaces(skip_spaces(at) + 1);
            members.emplace(std::move(name), read_value(at));
        }
        return JsonValue(std::move(members));
    }
    if (*at == '[') {
        JsonValue::Array elements;
        for (++at; has_more(at, ']');) {
            elements.push_back(read_value(at));
        }
        return JsonValue(std::move(elements));
    }
    // No query can tell the other scalars apart.
    Value number;
    read_integer(at, number);
    at += std::strcspn(at, ",]}");
    return number.type == Value::integer ? JsonValue(number.number) : JsonValue();
}

}  // namespace

std::optional<JsonValue> parse_line(const std::string& line) {
    const char* at = skip_spaces(line.c_str());
    return *at == '{' ? std::optional(read_value(at)) : std::nullopt;
}
