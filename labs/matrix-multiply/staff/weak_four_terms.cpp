// The exchanged loops, but each sum takes four terms in a register between its load and its store.
#include <algorithm>

#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    std::ranges::fill(c, 0.0F);
    for (std::size_t i = 0; i < rows; ++i) {
        std::size_t k = 0;
        for (; k + 4 <= depth; k += 4) {
            const float a0 = a[i * depth + k];
            const float a1 = a[i * depth + k + 1];
            const float a2 = a[i * depth + k + 2];
            const float a3 = a[i * depth + k + 3];
            for (std::size_t j = 0; j < columns; ++j) {
                c[i * columns + j] += a0 * b[k * columns + j] + a1 * b[(k + 1) * columns + j] +
                                      a2 * b[(k + 2) * columns + j] + a3 * b[(k + 3) * columns + j];
            }
        }
        for (; k < depth; ++k) {
            for (std::size_t j = 0; j < columns; ++j) {
                c[i * columns + j] += a[i * depth + k] * b[k * columns + j];
            }
        }
    }
}
