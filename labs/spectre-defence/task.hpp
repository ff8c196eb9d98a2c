#pragma once

#include <cstddef>
#include <cstdint>

inline constexpr std::size_t glyph_stride = 4160;

// A font, inside a program that runs other people's documents.
struct Font {
    // 256 bytes. The first *length are glyph numbers; the rest belong to someone else.
    const std::uint8_t* map;
    // At least 1. It may change between any two look-ups.
    const std::size_t* length;
    // 256 glyphs, glyph_stride bytes apart. Each starts with its width.
    const std::uint8_t* glyphs;
};

// The width of the glyph that the map gives for `code`, or 0 if code >= *font.length.
// `code` is below 256, and comes from the document.
//
// Which glyph gets loaded must never depend on a byte beyond the length, even speculatively.
std::uint8_t glyph_width(const Font& font, std::size_t code);
