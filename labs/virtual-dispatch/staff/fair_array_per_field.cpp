// Gives each effect an array for each field, and passes the effect to the loop as a lambda.
#include <cstdlib>
#include <map>
#include <vector>

#include "task.hpp"

namespace {

struct Lamps {
    std::vector<std::uint32_t> offsets, rates, peaks;

    std::uint32_t power_at(std::uint32_t time, auto level) const {
        std::uint32_t total = 0;
        for (std::size_t i = 0; i < peaks.size(); ++i) {
            total += peaks[i] * level((offsets[i] + rates[i] * time) >> 24) / 256;
        }
        return total;
    }
};

class ColumnShow : public Show {
public:
    explicit ColumnShow(std::span<const LampSetting> settings) {
        for (const auto& [effect, offset, rate, peak] : settings) {
            Lamps& lamps = groups_[effect];
            lamps.offsets.push_back(offset);
            lamps.rates.push_back(rate);
            lamps.peaks.push_back(peak);
        }
    }

    std::uint32_t power_at(std::uint32_t time) const override {
        std::uint32_t total = 0;
        for (const auto& [effect, lamps] : groups_) {
            switch (effect) {
                case Effect::blink:
                    total += lamps.power_at(time, [](int step) { return step < 128 ? 0 : 256; });
                    break;
                case Effect::ramp:
                    total += lamps.power_at(time, [](int step) { return step; });
                    break;
                case Effect::breathe:
                    total +=
                        lamps.power_at(time, [](int step) { return std::abs(2 * step - 256); });
                    break;
                case Effect::flicker:
                    total += lamps.power_at(time, [](int step) { return step * 157 % 256; });
                    break;
            }
        }
        return total;
    }

private:
    std::map<Effect, Lamps> groups_;
};

}  // namespace

std::unique_ptr<Show> load_show(std::span<const LampSetting> settings) {
    return std::make_unique<ColumnShow>(settings);
}
