// The fence has moved, and costs as much as before.
#include <x86intrin.h>

#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    if (code >= *font.length) {
        return 0;
    }
    const std::size_t glyph = font.map[code];
    _mm_lfence();
    return font.glyphs[glyph * glyph_stride];
}
