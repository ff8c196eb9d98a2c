// A column of bytes for each field, added up as bytes, 32 observations at a time. A sum saturates
// at 255, which is above every limit.
#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

// Every field counts points from the bottom of its range, so all eight are compared alike.
using Packed = std::array<std::uint8_t, 8>;

Packed pack(const Observation& o) {
    const auto byte = [](double points) { return static_cast<std::uint8_t>(points); };
    return {byte(2 * (o.temperature + 60)),
            byte(2 * (o.dew_point + 60)),
            byte(o.pressure - 870),
            byte(o.humidity),
            byte(o.wind),
            byte(o.visibility),
            byte(20 * o.raining),
            byte(10 * o.daylight)};
}

Observation unpack(const Packed& p) {
    const auto points = [&](std::size_t field) -> double { return p[field]; };
    return {.temperature = points(0) / 2 - 60,
            .dew_point = points(1) / 2 - 60,
            .pressure = points(2) + 870,
            .humidity = points(3),
            .wind = points(4),
            .visibility = points(5),
            .raining = p[6] != 0,
            .daylight = p[7] != 0};
}

class History : public Archive {
public:
    explicit History(std::span<const Observation> history) {
        for (const Observation& observation : history) {
            const Packed packed = pack(observation);
            for (std::size_t field = 0; field < columns_.size(); ++field) {
                columns_[field].push_back(packed[field]);
            }
        }
    }

    std::uint32_t count_similar(const Observation& now, int limit) const override {
        const Packed wanted = pack(now);
        std::uint32_t count = 0;
        std::size_t i = 0;
#ifdef __AVX2__
        const __m256i most = _mm256_set1_epi8(static_cast<char>(limit));
        for (; i + 32 <= columns_[0].size(); i += 32) {
            __m256i points = _mm256_setzero_si256();
            for (std::size_t field = 0; field < columns_.size(); ++field) {
                const __m256i x =
                    _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&columns_[field][i]));
                const __m256i y = _mm256_set1_epi8(static_cast<char>(wanted[field]));
                const __m256i gap = _mm256_or_si256(_mm256_subs_epu8(x, y), _mm256_subs_epu8(y, x));
                points = _mm256_adds_epu8(points, gap);
            }
            const __m256i near = _mm256_cmpeq_epi8(_mm256_min_epu8(points, most), points);
            count += std::popcount(static_cast<std::uint32_t>(_mm256_movemask_epi8(near)));
        }
#endif
        for (; i < columns_[0].size(); ++i) {
            int points = 0;
            for (std::size_t field = 0; field < columns_.size(); ++field) {
                points += std::abs(columns_[field][i] - wanted[field]);
            }
            count += points <= limit;
        }
        return count;
    }

    Observation recall(std::uint32_t hour) const override {
        Packed packed{};
        for (std::size_t field = 0; field < columns_.size(); ++field) {
            packed[field] = columns_[field][hour];
        }
        return unpack(packed);
    }

private:
    std::array<std::vector<std::uint8_t>, 8> columns_;
};

}  // namespace

std::unique_ptr<Archive> open_archive(std::span<const Observation> history) {
    return std::make_unique<History>(history);
}
