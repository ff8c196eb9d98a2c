// Confines the code to the next power of two, which leaves the bytes from the length up to there
// within reach. The second mask makes the answer right, but the glyph has been loaded by then.
#include <bit>

#include "task.hpp"

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    std::size_t valid = -static_cast<std::size_t>(code < *font.length);
    asm("" : "+r"(valid));
    return font.glyphs[font.map[code & (std::bit_ceil(*font.length) - 1)] * glyph_stride] & valid;
}
