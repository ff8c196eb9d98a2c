// Copies each setting, as it is, into one of four vectors, and sums each with a template.
#include <array>
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

template <Effect effect>
int level(int step) {
    switch (effect) {
        case Effect::blink:
            return step < 128 ? 0 : 256;
        case Effect::ramp:
            return step;
        case Effect::breathe:
            return std::abs(2 * step - 256);
        default:
            return step * 157 % 256;
    }
}

class GroupedShow : public Show {
public:
    explicit GroupedShow(std::span<const LampSetting> settings) {
        for (const LampSetting& setting : settings) {
            groups_[static_cast<std::size_t>(setting.effect)].push_back(setting);
        }
    }

    std::uint32_t power_at(std::uint32_t time) const override {
        return power_of<Effect::blink>(time) + power_of<Effect::ramp>(time) +
               power_of<Effect::breathe>(time) + power_of<Effect::flicker>(time);
    }

private:
    template <Effect effect>
    std::uint32_t power_of(std::uint32_t time) const {
        std::uint32_t total = 0;
        for (const LampSetting& lamp : groups_[static_cast<std::size_t>(effect)]) {
            total += lamp.peak * level<effect>((lamp.offset + lamp.rate * time) >> 24) / 256;
        }
        return total;
    }

    std::array<std::vector<LampSetting>, 4> groups_;
};

}  // namespace

std::unique_ptr<Show> load_show(std::span<const LampSetting> settings) {
    return std::make_unique<GroupedShow>(settings);
}
