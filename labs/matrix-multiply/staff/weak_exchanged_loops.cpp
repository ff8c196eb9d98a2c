// With j innermost the loop vectorises, but each multiply-add loads its sum and stores it again.
#include <algorithm>

#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    for (std::size_t i = 0; i < rows; ++i) {
        const std::span<float> sums = c.subspan(i * columns, columns);
        std::ranges::fill(sums, 0.0F);
        for (std::size_t k = 0; k < depth; ++k) {
            const float factor = a[i * depth + k];
            for (std::size_t j = 0; j < columns; ++j) {
                sums[j] += factor * b[k * columns + j];
            }
        }
    }
}
