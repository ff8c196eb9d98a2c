// Reads a line byte by byte, and keeps only the fields that the query names.
#include "scanner.hpp"

#include <bit>
#include <cstring>

#include "early_exit.hpp"

namespace {

// `at` is at the opening quote. Returns the place after the closing one.
const char* skip_string(const char* at) {
    for (++at; *at != '"'; ++at) {
        at += *at == '\\';
    }
    return at + 1;
}

// Returns the place of the comma or brace that ends the value.
const char* skip_value(const char* at) {
    for (int depth = 0; depth > 0 || (*at != ',' && *at != '}');) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? skip_string(at) : at + 1;
    }
    return at;
}

void read_value(const char* at, Field& field) {
    if (*at != '"') {
        read_integer(at, field.value);
        return;
    }
    const char* const end = at + 1 + std::strcspn(at + 1, "\"\\");
    field.value = {Value::string, 0, {at + 1, end}};
    if (*end == '\\') {
        field.value.text = decode_rest(end, field.decoded.assign(field.value.text));
    }
}

struct Line {
    std::vector<Field>& fields;
    std::uint32_t found = 0;
    bool failed = false;

    bool is_settled() const {
        return leaves_early && (failed || std::popcount(found) + 1 == std::ssize(fields));
    }

    // `at` is at the opening brace. Returns the place after the closing one, unless it is settled.
    const char* read_object(const char* at, std::size_t object) {
        for (at = skip_spaces(at + 1); *at != '}'; at = skip_spaces(at + (*at == ','))) {
            const std::string_view name(at + 1, skip_string(at));
            at = skip_spaces(skip_spaces(name.end()) + 1);
            for (std::uint32_t rest = fields[object].children; rest != 0; rest &= rest - 1) {
                if (Field& field = fields[std::countr_zero(rest)]; field.name == name) {
                    read_value(at, field);
                    found |= rest & -rest;
                    failed |= !meets_its_conditions(field);
                    at = *at == '{' ? read_object(at, std::countr_zero(rest)) : at;
                    if (is_settled()) {
                        return at;
                    }
                }
            }
            at = skip_value(at);
        }
        return at + 1;
    }
};

}  // namespace

void scan_lines(std::string_view lines, Tally& tally) {
    const char* const end = lines.data() + lines.size();
    for (const char* at = lines.data(); at != end; ++at) {
        at = skip_spaces(at);
        if (*at == '{') {
            Line line{tally.fields.all};
            at = line.read_object(at, 0);
            at = static_cast<const char*>(std::memchr(at, '\n', end - at));
            ++tally.lines;
            if (!line.failed) {
                tally.count_line(line.found);
            }
        }
    }
}
