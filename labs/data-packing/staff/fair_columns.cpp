// Eight named vectors of bytes, one for each field, and the starter's sum in ints.
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

std::uint8_t half_degrees(double celsius) { return static_cast<std::uint8_t>((celsius + 60) * 2); }
std::uint8_t whole(double value) { return static_cast<std::uint8_t>(value); }

class History : public Archive {
public:
    explicit History(std::span<const Observation> history) {
        for (const Observation& hour : history) {
            temperature_.push_back(half_degrees(hour.temperature));
            dew_point_.push_back(half_degrees(hour.dew_point));
            pressure_.push_back(whole(hour.pressure - 870));
            humidity_.push_back(whole(hour.humidity));
            wind_.push_back(whole(hour.wind));
            visibility_.push_back(whole(hour.visibility));
            raining_.push_back(hour.raining);
            daylight_.push_back(hour.daylight);
        }
    }

    std::uint32_t count_similar(const Observation& now, int limit) const override {
        const int temperature = half_degrees(now.temperature);
        const int dew_point = half_degrees(now.dew_point);
        const int pressure = whole(now.pressure - 870);
        const int humidity = whole(now.humidity);
        const int wind = whole(now.wind);
        const int visibility = whole(now.visibility);
        const int raining = now.raining;
        const int daylight = now.daylight;
        std::uint32_t count = 0;
        for (std::size_t i = 0; i < temperature_.size(); ++i) {
            const int points =
                std::abs(temperature_[i] - temperature) + std::abs(dew_point_[i] - dew_point) +
                std::abs(pressure_[i] - pressure) + std::abs(humidity_[i] - humidity) +
                std::abs(wind_[i] - wind) + std::abs(visibility_[i] - visibility) +
                20 * std::abs(raining_[i] - raining) + 10 * std::abs(daylight_[i] - daylight);
            count += points <= limit;
        }
        return count;
    }

    Observation recall(std::uint32_t hour) const override {
        return {temperature_[hour] / 2.0 - 60,
                dew_point_[hour] / 2.0 - 60,
                pressure_[hour] + 870.0,
                static_cast<double>(humidity_[hour]),
                static_cast<double>(wind_[hour]),
                static_cast<double>(visibility_[hour]),
                raining_[hour] != 0,
                daylight_[hour] != 0};
    }

private:
    std::vector<std::uint8_t> temperature_, dew_point_, pressure_, humidity_, wind_, visibility_,
        raining_, daylight_;
};

}  // namespace

std::unique_ptr<Archive> open_archive(std::span<const Observation> history) {
    return std::make_unique<History>(history);
}
