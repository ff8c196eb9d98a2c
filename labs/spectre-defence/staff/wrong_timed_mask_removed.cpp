// After the check, the compiler knows that the mask is all ones, and deletes it.
#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    if (code >= *font.length) {
        return 0;
    }
    const std::size_t mask = -static_cast<std::size_t>(code < *font.length);
    return font.glyphs[font.map[code & mask] * glyph_stride];
}
