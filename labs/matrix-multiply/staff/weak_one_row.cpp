// A strip of one row of c stays in registers, but each multiply-add loads a vector of b of its own.
#include <algorithm>
#include <cstring>

#include "task.hpp"

namespace {

#ifdef __AVX2__
using Floats = float __attribute__((vector_size(32)));
#else
using Floats = float __attribute__((vector_size(16)));
#endif

constexpr std::size_t lanes = sizeof(Floats) / sizeof(float);
// Each vector of sums is an independent chain of multiply-adds.
constexpr std::size_t strip_width = 32;

// `Sum` is a vector, or a single float. Because `count` is a constant, the compiler unrolls the
// loops over it, and gives each sum a register.
template <typename Sum, std::size_t count>
void multiply_strip(const float* a, const float* b, float* c, Shape shape) {
    constexpr std::size_t step = sizeof(Sum) / sizeof(float);
    Sum sums[count] = {};
    for (std::size_t k = 0; k < shape.depth; ++k) {
        for (std::size_t i = 0; i < count; ++i) {
            Sum weights;
            std::memcpy(&weights, b + k * shape.columns + i * step, sizeof(weights));
            sums[i] += a[k] * weights;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Sum sum = sums[i];
        std::memcpy(c + i * step, &sum, sizeof(sum));
    }
}

}  // namespace

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    if (depth == 0) {
        std::ranges::fill(c, 0.0F);
        return;
    }
    for (std::size_t i = 0; i < rows; ++i) {
        const float* const row = &a[i * depth];
        std::size_t j = 0;
        for (; j + strip_width <= columns; j += strip_width) {
            multiply_strip<Floats, strip_width / lanes>(row, &b[j], &c[i * columns + j], shape);
        }
        for (; j + lanes <= columns; j += lanes) {
            multiply_strip<Floats, 1>(row, &b[j], &c[i * columns + j], shape);
        }
        for (; j < columns; ++j) {
            multiply_strip<float, 1>(row, &b[j], &c[i * columns + j], shape);
        }
    }
}
