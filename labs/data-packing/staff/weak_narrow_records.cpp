// One record of eight bytes for each observation. It is small, but its fields are interleaved.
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
        hours_.reserve(history.size());
        for (const Observation& observation : history) {
            hours_.push_back(pack(observation));
        }
    }

    std::uint32_t count_similar(const Observation& now, int limit) const override {
        const Packed wanted = pack(now);
        std::uint32_t count = 0;
        for (const Packed& hour : hours_) {
            int points = 0;
            for (std::size_t field = 0; field < wanted.size(); ++field) {
                points += std::abs(hour[field] - wanted[field]);
            }
            count += points <= limit;
        }
        return count;
    }

    Observation recall(std::uint32_t hour) const override { return unpack(hours_[hour]); }

private:
    std::vector<Packed> hours_;
};

}  // namespace

std::unique_ptr<Archive> open_archive(std::span<const Observation> history) {
    return std::make_unique<History>(history);
}
