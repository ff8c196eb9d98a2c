// Has no branch: the sign of code - length is spread into a mask for the index and the result.
#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    const auto difference = static_cast<std::int64_t>(code - *font.length);
    auto mask = static_cast<std::size_t>(difference >> 63);
    asm("" : "+r"(mask));  // or the compiler could turn the mask back into a branch
    const std::uint8_t glyph = font.map[code & mask];
    return font.glyphs[glyph * glyph_stride] & mask;
}
