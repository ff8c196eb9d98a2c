// Is safe, but gives the first glyph's width for a code that is out of range.
#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    std::size_t mask = -static_cast<std::size_t>(code < *font.length);
    asm("" : "+r"(mask));
    return font.glyphs[font.map[code & mask] * glyph_stride];
}
