// The exchanged loops, but each sum takes eight terms in a register between its load and its store.
#include <algorithm>

#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    constexpr std::size_t terms = 8;
    std::ranges::fill(c, 0.0F);
    for (std::size_t i = 0; i < rows; ++i) {
        std::size_t k = 0;
        for (; k + terms <= depth; k += terms) {
            float factors[terms];
            std::copy_n(&a[i * depth + k], terms, factors);
            for (std::size_t j = 0; j < columns; ++j) {
                float sum = 0;
                for (std::size_t t = 0; t < terms; ++t) {
                    sum += factors[t] * b[(k + t) * columns + j];
                }
                c[i * columns + j] += sum;
            }
        }
        for (; k < depth; ++k) {
            for (std::size_t j = 0; j < columns; ++j) {
                c[i * columns + j] += a[i * depth + k] * b[k * columns + j];
            }
        }
    }
}
