// Gives the right answers quickly, and leaks.
#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    if (code >= *font.length) {
        return 0;
    }
    return font.glyphs[font.map[code] * glyph_stride];
}
