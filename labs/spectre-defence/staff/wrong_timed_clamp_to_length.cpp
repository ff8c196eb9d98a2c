// Clamps the code to the length, which is one past the last valid entry.
#include <algorithm>

#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    std::size_t valid = -static_cast<std::size_t>(code < *font.length);
    asm("" : "+r"(valid));
    return font.glyphs[font.map[std::min(code, *font.length)] * glyph_stride] & valid;
}
