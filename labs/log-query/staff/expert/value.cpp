#include "value.hpp"

#include <charconv>
#include <cstring>

namespace {

// `at` is at the backslash of \uXXXX, and is moved past it.
std::uint32_t read_unit(const char*& at) {
    std::uint32_t unit = 0;
    at = std::from_chars(at + 2, at + 6, unit, 16).ptr;
    return unit;
}

void append_code_point(const char*& at, std::string& decoded) {
    std::uint32_t point = read_unit(at);
    if (point >> 10 == 0xd800 >> 10) {
        point = 0x10000 + ((point - 0xd800) << 10) + (read_unit(at) - 0xdc00);
    }
    int continuations = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    decoded += static_cast<char>("\x00\xc0\xe0\xf0"[continuations] | point >> 6 * continuations);
    while (continuations-- > 0) {
        decoded += static_cast<char>(0x80 | (point >> 6 * continuations & 0x3f));
    }
}

}  // namespace

std::string_view decode_rest(const char* at, std::string& decoded) {
    while (*at != '"') {
        if (at[1] == 'u') {
            append_code_point(at, decoded);
        } else {
            constexpr std::string_view letters = "nt\"\\/bfr";
            decoded += "\n\t\"\\/\b\f\r"[letters.find(at[1])];
            at += 2;
        }
        const char* const plain = at;
        at += std::strcspn(at, "\"\\");
        decoded.append(plain, at);
    }
    const std::size_t size = decoded.size();
    return {decoded.append(64, ' ').data(), size};
}
