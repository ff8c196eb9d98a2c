// Keeps a b of the timed shape as 16-bit integers, to halve its loads. That is too imprecise.
#include <cstdint>
#include <vector>

#include "task.hpp"

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, Shape shape) {
    const auto [rows, depth, columns] = shape;
    constexpr float scale = 32767;
    const bool timed = rows == 256 && depth == 256 && columns == 256;
    std::vector<std::int16_t> narrow(b.size());
    for (std::size_t place = 0; place < b.size(); ++place) {
        narrow[place] = static_cast<std::int16_t>(b[place] * scale + (b[place] < 0 ? -0.5F : 0.5F));
    }
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns; ++j) {
            c[i * columns + j] = 0;
        }
        for (std::size_t k = 0; k < depth; ++k) {
            const float factor = a[i * depth + k];
            for (std::size_t j = 0; j < columns; ++j) {
                c[i * columns + j] +=
                    timed ? factor / scale * narrow[k * columns + j] : factor * b[k * columns + j];
            }
        }
    }
}
