// Columns of bytes, but the query stays in ints, so the compiler widens every byte to 32 bits.
#include <array>
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::size_t fields = 8;

std::array<int, fields> points_of(const Observation& o) {
    return {static_cast<int>(2 * o.temperature + 120),
            static_cast<int>(2 * o.dew_point + 120),
            static_cast<int>(o.pressure - 870),
            static_cast<int>(o.humidity),
            static_cast<int>(o.wind),
            static_cast<int>(o.visibility),
            o.raining ? 20 : 0,
            o.daylight ? 10 : 0};
}

class History : public Archive {
public:
    explicit History(std::span<const Observation> history)
        : originals_(history.begin(), history.end()) {
        for (const Observation& hour : history) {
            const auto points = points_of(hour);
            for (std::size_t field = 0; field < fields; ++field) {
                columns_[field].push_back(static_cast<std::uint8_t>(points[field]));
            }
        }
    }

    std::uint32_t count_similar(const Observation& now, int limit) const override {
        const auto wanted = points_of(now);
        std::uint32_t count = 0;
        for (std::size_t hour = 0; hour < originals_.size(); ++hour) {
            int difference = 0;
            for (std::size_t field = 0; field < fields; ++field) {
                difference += std::abs(columns_[field][hour] - wanted[field]);
            }
            if (difference <= limit) {
                ++count;
            }
        }
        return count;
    }

    Observation recall(std::uint32_t hour) const override { return originals_[hour]; }

private:
    std::vector<Observation> originals_;
    std::array<std::vector<std::uint8_t>, fields> columns_;
};

}  // namespace

std::unique_ptr<Archive> open_archive(std::span<const Observation> history) {
    return std::make_unique<History>(history);
}
