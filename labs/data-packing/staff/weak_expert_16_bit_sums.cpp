// The reference's bytes, added up in 16 bits. The arithmetic is still twice as wide as the data.
#include <array>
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
        for (std::size_t i = 0; i < columns_[0].size(); ++i) {
            std::int16_t points = 0;
            for (std::size_t field = 0; field < columns_.size(); ++field) {
                const auto gap = static_cast<std::int16_t>(columns_[field][i] - wanted[field]);
                points += static_cast<std::int16_t>(std::abs(gap));
            }
            count += points <= static_cast<std::int16_t>(limit);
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
