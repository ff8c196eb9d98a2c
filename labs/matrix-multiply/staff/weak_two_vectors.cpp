// Keeps its sums in registers, but only two vectors of them, so there are only two chains.
#include <algorithm>
#include <array>

#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    constexpr std::size_t width = 16;
    for (std::size_t i = 0; i < rows; ++i) {
        std::size_t j = 0;
        for (; j + width <= columns; j += width) {
            std::array<float, width> sums{};
            for (std::size_t k = 0; k < depth; ++k) {
                const float factor = a[i * depth + k];
// Otherwise GCC unrolls this short loop first, and then vectorises it badly.
#pragma GCC unroll 1
                for (std::size_t x = 0; x < width; ++x) {
                    sums[x] += factor * b[k * columns + j + x];
                }
            }
            std::ranges::copy(sums, &c[i * columns + j]);
        }
        for (; j < columns; ++j) {
            float sum = 0;
            for (std::size_t k = 0; k < depth; ++k) {
                sum += a[i * depth + k] * b[k * columns + j];
            }
            c[i * columns + j] = sum;
        }
    }
}
