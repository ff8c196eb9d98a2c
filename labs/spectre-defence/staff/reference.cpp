#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    // All ones for a valid code, and otherwise zero. It is computed, so it cannot be guessed.
    std::size_t mask = -static_cast<std::size_t>(code < *font.length);
    // Hides the mask's two possible values, or the compiler might turn it back into a branch.
    asm("" : "+r"(mask));
    return font.glyphs[font.map[code & mask] * glyph_stride] & mask;
}
