// Sorts the lamps, so that the switch is predicted. It is still there, once for each lamp.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

int level(Effect effect, int step) {
    switch (effect) {
        case Effect::blink:
            return (step & 128) * 2;
        case Effect::ramp:
            return step;
        case Effect::breathe:
            return std::abs(2 * step - 256);
        default:
            return step * 157 & 255;
    }
}

class LampShow : public Show {
public:
    explicit LampShow(std::span<const LampSetting> settings)
        : lamps_(settings.begin(), settings.end()) {
        std::ranges::sort(lamps_, {}, &LampSetting::effect);
    }

    std::uint32_t power_at(std::uint32_t time) const override {
        std::uint32_t total = 0;
        for (const LampSetting& lamp : lamps_) {
            total += lamp.peak * level(lamp.effect, (lamp.offset + lamp.rate * time) >> 24) / 256;
        }
        return total;
    }

private:
    std::vector<LampSetting> lamps_;
};

}  // namespace

std::unique_ptr<Show> load_show(std::span<const LampSetting> settings) {
    return std::make_unique<LampShow>(settings);
}
