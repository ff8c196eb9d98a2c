// For whole tiles of 6 by 24, works in blocks, and packs a block of b only for the first block of
// rows. But by the second, the buffer holds b's last block. Rows and depth must both exceed 384.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::size_t block = 384;

// Adds a times b to c. The rows of a are `a_pitch` elements apart.
void add_product(const float* a, std::size_t a_pitch, const float* b, float* c, Shape part) {
    for (std::size_t i = 0; i < part.rows; ++i) {
        for (std::size_t k = 0; k < part.depth; ++k) {
            const float factor = a[i * a_pitch + k];
            for (std::size_t j = 0; j < part.columns; ++j) {
                c[i * part.columns + j] += factor * b[k * part.columns + j];
            }
        }
    }
}

}  // namespace

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    std::ranges::fill(c, 0.0F);
    if (rows % 6 != 0 || columns % 24 != 0) {
        add_product(a.data(), depth, b.data(), c.data(), shape);
        return;
    }
    std::vector<float> packed(std::min(block, depth) * columns);
    for (std::size_t top = 0; top < rows; top += block) {
        for (std::size_t k = 0; k < depth; k += block) {
            const Shape part{std::min(block, rows - top), std::min(block, depth - k), columns};
            if (top == 0) {
                std::copy_n(b.data() + k * columns, part.depth * columns, packed.begin());
            }
            add_product(&a[top * depth + k], depth, packed.data(), c.data() + top * columns, part);
        }
    }
}
