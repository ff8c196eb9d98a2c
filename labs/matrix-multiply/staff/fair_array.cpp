// Sums 4 rows by 16 columns of c in a local array, and leaves vectors and registers to the
// compiler. The edges are done one element at a time.
#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    constexpr std::size_t height = 4;
    constexpr std::size_t width = 16;
    const std::size_t whole_rows = rows - rows % height;
    const std::size_t whole_columns = columns - columns % width;

    for (std::size_t i = 0; i < whole_rows; i += height) {
        for (std::size_t j = 0; j < whole_columns; j += width) {
            float sums[height][width] = {};
            for (std::size_t k = 0; k < depth; ++k) {
                for (std::size_t y = 0; y < height; ++y) {
// Otherwise GCC unrolls this short loop first, and then vectorises it badly.
#pragma GCC unroll 1
                    for (std::size_t x = 0; x < width; ++x) {
                        sums[y][x] += a[(i + y) * depth + k] * b[k * columns + j + x];
                    }
                }
            }
            for (std::size_t y = 0; y < height; ++y) {
                for (std::size_t x = 0; x < width; ++x) {
                    c[(i + y) * columns + j + x] = sums[y][x];
                }
            }
        }
    }

    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = i < whole_rows ? whole_columns : 0; j < columns; ++j) {
            float sum = 0;
            for (std::size_t k = 0; k < depth; ++k) {
                sum += a[i * depth + k] * b[k * columns + j];
            }
            c[i * columns + j] = sum;
        }
    }
}
