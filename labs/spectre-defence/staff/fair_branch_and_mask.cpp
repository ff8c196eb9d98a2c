// Keeps the branch, and also masks the index, as the Linux kernel does. The mask is made in
// assembly, so the compiler cannot see that it is all ones after the check.
#include "task.hpp"

namespace {

std::size_t mask_if_below(std::size_t index, std::size_t length) {
    std::size_t mask;
    asm("cmp %2, %1\n\tsbb %0, %0" : "=r"(mask) : "r"(index), "r"(length) : "cc");
    return mask;
}

}  // namespace

std::uint8_t glyph_width(const Font& font, std::size_t code) {
    const std::size_t length = *font.length;
    if (code >= length) {
        return 0;
    }
    return font.glyphs[font.map[code & mask_if_below(code, length)] * glyph_stride];
}
