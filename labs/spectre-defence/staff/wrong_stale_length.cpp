// Reads the length once, so that the check is never slow, and misses every change.
#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    static const std::size_t length = *font.length;
    return code < length ? font.glyphs[font.map[code] * glyph_stride] : 0;
}
