// A tile of c stays in registers, a strip of a in L1, and a packed block of b in L2.
#include <algorithm>
#include <cstring>

#include "task.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace {

#ifdef __AVX2__
using Floats = __m256;
Floats add_product(Floats sum, float x, Floats y) {
    return _mm256_fmadd_ps(_mm256_set1_ps(x), y, sum);
}
#else
using Floats = float __attribute__((vector_size(16)));
Floats add_product(Floats sum, float x, Floats y) { return sum + x * y; }
#endif

constexpr std::size_t lanes = sizeof(Floats) / sizeof(float);
constexpr std::size_t tile_width = 2 * lanes;
constexpr std::size_t block_depth = 256;
constexpr std::size_t block_width = 256;

// Part of b, cut into panels one tile wide, each in the order in which a tile reads it.
struct Block {
    // The spare row keeps the panels from starting in the same set of the cache.
    alignas(64) float panels[block_width / tile_width][block_depth + 1][tile_width];
    std::size_t depth;
    std::size_t width;
    bool is_first;  // of those that add to the same part of c
};

Floats load(const float* from) {
    Floats value;
    std::memcpy(&value, from, sizeof(value));
    return value;
}

void store(float* to, Floats value) { std::memcpy(to, &value, sizeof(value)); }

void pack(Block& block, const float* b, std::size_t columns) {
    const std::size_t whole = block.width / tile_width;
    const std::size_t rest = block.width % tile_width;
    for (std::size_t k = 0; k < block.depth; ++k, b += columns) {
        for (std::size_t panel = 0; panel < whole; ++panel) {
            store(block.panels[panel][k], load(b + panel * tile_width));
            store(block.panels[panel][k] + lanes, load(b + panel * tile_width + lanes));
        }
        if (rest != 0) {
            std::fill_n(block.panels[whole][k], tile_width, 0.0F);
            std::copy_n(b + whole * tile_width, rest, block.panels[whole][k]);
        }
    }
}

// Six rows take 12 registers for sums, two for b and one for a, of the 16 that AVX2 has.
template <std::size_t height>
void multiply_tile(const float (&strip)[height][block_depth], const Block& block, std::size_t panel,
                   float* c, std::size_t pitch) {
    Floats sums[height][2];
#pragma GCC unroll 6
    for (std::size_t i = 0; i < height; ++i) {
        sums[i][0] = sums[i][1] = Floats{};
        __builtin_prefetch(c + i * pitch + tile_width - 1);
    }
#pragma GCC unroll 4
    for (std::size_t k = 0; k < block.depth; ++k) {
        const Floats left = load(block.panels[panel][k]);
        const Floats right = load(block.panels[panel][k] + lanes);
#pragma GCC unroll 6
        for (std::size_t i = 0; i < height; ++i) {
            sums[i][0] = add_product(sums[i][0], strip[i][k], left);
            sums[i][1] = add_product(sums[i][1], strip[i][k], right);
        }
    }
    const bool is_first = block.is_first;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < height; ++i, c += pitch) {
        store(c, is_first ? sums[i][0] : sums[i][0] + load(c));
        store(c + lanes, is_first ? sums[i][1] : sums[i][1] + load(c + lanes));
    }
}

template <std::size_t height>
void multiply_strip(const float* a, const Block& block, float* c, Shape shape) {
    // In the copy, rows are a constant apart, so one register addresses them all.
    alignas(64) float strip[height][block_depth];
    for (std::size_t i = 0; i < height; ++i) {
        std::copy_n(a + i * shape.depth, block.depth, strip[i]);
    }
    const std::size_t whole = block.width / tile_width;
    for (std::size_t panel = 0; panel < whole; ++panel, c += tile_width) {
        multiply_tile(strip, block, panel, c, shape.columns);
    }
    // A tile that would overhang c is worked out to one side.
    if (const std::size_t rest = block.width % tile_width; rest != 0) {
        float spare[height * tile_width] = {};
        multiply_tile(strip, block, whole, spare, tile_width);
        for (std::size_t i = 0; i < height; ++i, c += shape.columns) {
            for (std::size_t j = 0; j < rest; ++j) {
                c[j] = spare[i * tile_width + j] + (block.is_first ? 0 : c[j]);
            }
        }
    }
}

void multiply_block(const float* a, const Block& block, float* c, Shape shape) {
    std::size_t i = 0;
    for (; i + 6 <= shape.rows; i += 6) {
        multiply_strip<6>(a + i * shape.depth, block, c + i * shape.columns, shape);
    }
    for (; i + 2 <= shape.rows; i += 2) {
        multiply_strip<2>(a + i * shape.depth, block, c + i * shape.columns, shape);
    }
    if (i < shape.rows) {
        multiply_strip<1>(a + i * shape.depth, block, c + i * shape.columns, shape);
    }
}

}  // namespace

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    if (a.empty()) {
        std::ranges::fill(c, 0.0F);
        return;
    }
    Block block;
    for (std::size_t left = 0; left < shape.columns; left += block_width) {
        for (std::size_t k = 0; k < shape.depth; k += block_depth) {
            block.depth = std::min(block_depth, shape.depth - k);
            block.width = std::min(block_width, shape.columns - left);
            block.is_first = k == 0;
            pack(block, &b[k * shape.columns + left], shape.columns);
            multiply_block(&a[k], block, &c[left], shape);
        }
    }
}
