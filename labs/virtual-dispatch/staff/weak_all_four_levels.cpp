// Keeps the order, works out all four levels for each lamp, and selects one without a branch. The
// loop is vectorised, but three of the four levels are thrown away.
#include <cstdlib>
#include <vector>

#include "task.hpp"

namespace {

int level(Effect effect, int step) {
    const int e = static_cast<int>(effect);
    return (e == 0) * ((step & 128) * 2) + (e == 1) * step + (e == 2) * std::abs(2 * step - 256) +
           (e == 3) * (step * 157 & 255);
}

class LampShow : public Show {
public:
    explicit LampShow(std::span<const LampSetting> settings)
        : lamps_(settings.begin(), settings.end()) {}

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
