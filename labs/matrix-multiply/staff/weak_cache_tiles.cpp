// The exchanged loops, in tiles of eight rows, so that a row of b is used eight times while it is
// in L1. Each multiply-add still loads its sum and stores it again.
#include <algorithm>

#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    constexpr std::size_t height = 8;
    std::ranges::fill(c, 0.0F);
    for (std::size_t top = 0; top < rows; top += height) {
        const std::size_t bottom = std::min(top + height, rows);
        for (std::size_t k = 0; k < depth; ++k) {
            for (std::size_t i = top; i < bottom; ++i) {
                const float factor = a[i * depth + k];
                for (std::size_t j = 0; j < columns; ++j) {
                    c[i * columns + j] += factor * b[k * columns + j];
                }
            }
        }
    }
}
