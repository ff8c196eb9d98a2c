// Turns squares of 16 by 16 in 128-bit registers, from the frame into a local tile, and then copies
// the tile's rows out. It reads 16 bytes of a line at a time, and waits for every line.
#include <cstring>

#include "task.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace {

#ifdef __AVX2__
// Turns a square of 16 by 16 by interleaving bytes, then pairs, then fours, then eights.
void turn_square(const std::uint8_t* from, std::size_t from_pitch, std::uint8_t* to,
                 std::size_t to_pitch) {
    __m128i a[16];
    __m128i b[16];
    for (std::size_t i = 0; i < 16; ++i) {
        a[i] = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i * from_pitch));
    }
    for (std::size_t i = 0; i < 8; ++i) {
        b[i] = _mm_unpacklo_epi8(a[2 * i], a[2 * i + 1]);
        b[i + 8] = _mm_unpackhi_epi8(a[2 * i], a[2 * i + 1]);
    }
    for (std::size_t i = 0; i < 8; ++i) {
        a[i] = _mm_unpacklo_epi16(b[2 * i], b[2 * i + 1]);
        a[i + 8] = _mm_unpackhi_epi16(b[2 * i], b[2 * i + 1]);
    }
    for (std::size_t i = 0; i < 8; ++i) {
        b[i] = _mm_unpacklo_epi32(a[2 * i], a[2 * i + 1]);
        b[i + 8] = _mm_unpackhi_epi32(a[2 * i], a[2 * i + 1]);
    }
    for (std::size_t i = 0; i < 8; ++i) {
        a[i] = _mm_unpacklo_epi64(b[2 * i], b[2 * i + 1]);
        a[i + 8] = _mm_unpackhi_epi64(b[2 * i], b[2 * i + 1]);
    }
    // The columns come out in bit-reversed order.
    constexpr std::size_t column[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    for (std::size_t i = 0; i < 16; ++i) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to + column[i] * to_pitch), a[i]);
    }
}
#else
void turn_square(const std::uint8_t* from, std::size_t from_pitch, std::uint8_t* to,
                 std::size_t to_pitch) {
    for (std::size_t y = 0; y < 16; ++y) {
        for (std::size_t x = 0; x < 16; ++x) {
            to[x * to_pitch + y] = from[y * from_pitch + x];
        }
    }
}
#endif

}  // namespace

void turn_corner(std::span<const std::uint8_t> by_pulse, std::size_t pulses, std::size_t ranges,
                 std::span<std::uint8_t> by_range) {
    constexpr std::size_t side = 128;
    const std::size_t whole_pulses = pulses / side * side;
    const std::size_t whole_ranges = ranges / side * side;
    alignas(64) std::uint8_t turned[side][side];
    for (std::size_t top = 0; top < whole_pulses; top += side) {
        for (std::size_t left = 0; left < whole_ranges; left += side) {
            for (std::size_t y = 0; y < side; y += 16) {
                for (std::size_t x = 0; x < side; x += 16) {
                    turn_square(&by_pulse[(top + y) * ranges + left + x], ranges, &turned[x][y],
                                side);
                }
            }
            for (std::size_t x = 0; x < side; ++x) {
                std::memcpy(&by_range[(left + x) * pulses + top], turned[x], side);
            }
        }
    }
    for (std::size_t pulse = 0; pulse < pulses; ++pulse) {
        for (std::size_t range = pulse < whole_pulses ? whole_ranges : 0; range < ranges; ++range) {
            by_range[range * pulses + pulse] = by_pulse[pulse * ranges + range];
        }
    }
}
