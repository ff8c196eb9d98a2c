// Keeps 4 rows by 16 columns of c in eight AVX2 vectors, and reads a and b where they lie.
#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    std::size_t done_rows = 0;
    std::size_t done_columns = 0;

#ifdef __AVX2__
    done_rows = rows / 4 * 4;
    done_columns = columns / 16 * 16;
    for (std::size_t i = 0; i < done_rows; i += 4) {
        for (std::size_t j = 0; j < done_columns; j += 16) {
            __m256 left[4] = {};
            __m256 right[4] = {};
            for (std::size_t k = 0; k < depth; ++k) {
                const __m256 b_left = _mm256_loadu_ps(&b[k * columns + j]);
                const __m256 b_right = _mm256_loadu_ps(&b[k * columns + j + 8]);
                for (std::size_t row = 0; row < 4; ++row) {
                    const __m256 factor = _mm256_set1_ps(a[(i + row) * depth + k]);
                    left[row] = _mm256_fmadd_ps(factor, b_left, left[row]);
                    right[row] = _mm256_fmadd_ps(factor, b_right, right[row]);
                }
            }
            for (std::size_t row = 0; row < 4; ++row) {
                _mm256_storeu_ps(&c[(i + row) * columns + j], left[row]);
                _mm256_storeu_ps(&c[(i + row) * columns + j + 8], right[row]);
            }
        }
    }
#endif

    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = i < done_rows ? done_columns : 0; j < columns; ++j) {
            float sum = 0;
            for (std::size_t k = 0; k < depth; ++k) {
                sum += a[i * depth + k] * b[k * columns + j];
            }
            c[i * columns + j] = sum;
        }
    }
}
