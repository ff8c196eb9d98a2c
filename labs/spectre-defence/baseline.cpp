#include <x86intrin.h>

#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    if (code >= *font.length) {
        return 0;
    }
    _mm_lfence();  // nothing below starts until the comparison above is settled
    return font.glyphs[font.map[code] * glyph_stride];
}
