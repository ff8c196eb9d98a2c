// Stores each kind of lamp by value, as a final class, so the calls are inlined. But every lamp
// still holds a pointer to its virtual table, and GCC does not vectorise loops over these objects.
#include <cstdlib>
#include <numeric>
#include <vector>

#include "task.hpp"

namespace {

struct Lamp {
    explicit Lamp(const LampSetting& setting)
        : offset(setting.offset), rate(setting.rate), peak(setting.peak) {}
    virtual ~Lamp() = default;
    virtual int level(int step) const = 0;

    std::uint32_t offset;
    std::uint32_t rate;
    std::uint32_t peak;
};

struct Blink final : Lamp {
    using Lamp::Lamp;
    int level(int step) const override { return (step & 128) * 2; }
};

struct Ramp final : Lamp {
    using Lamp::Lamp;
    int level(int step) const override { return step; }
};

struct Breathe final : Lamp {
    using Lamp::Lamp;
    int level(int step) const override { return std::abs(2 * step - 256); }
};

struct Flicker final : Lamp {
    using Lamp::Lamp;
    int level(int step) const override { return step * 157 & 255; }
};

template <typename Kind>
std::uint32_t power_of(const std::vector<Kind>& lamps, std::uint32_t time) {
    return std::accumulate(
        lamps.begin(), lamps.end(), std::uint32_t{0}, [time](std::uint32_t sum, const Kind& lamp) {
            return sum + lamp.peak * lamp.level((lamp.offset + lamp.rate * time) >> 24) / 256;
        });
}

class TypedShow : public Show {
public:
    explicit TypedShow(std::span<const LampSetting> settings) {
        for (const LampSetting& setting : settings) {
            switch (setting.effect) {
                case Effect::blink:
                    blinks_.emplace_back(setting);
                    break;
                case Effect::ramp:
                    ramps_.emplace_back(setting);
                    break;
                case Effect::breathe:
                    breathes_.emplace_back(setting);
                    break;
                case Effect::flicker:
                    flickers_.emplace_back(setting);
                    break;
            }
        }
    }

    std::uint32_t power_at(std::uint32_t time) const override {
        return power_of(blinks_, time) + power_of(ramps_, time) + power_of(breathes_, time) +
               power_of(flickers_, time);
    }

private:
    std::vector<Blink> blinks_;
    std::vector<Ramp> ramps_;
    std::vector<Breathe> breathes_;
    std::vector<Flicker> flickers_;
};

}  // namespace

std::unique_ptr<Show> load_show(std::span<const LampSetting> settings) {
    return std::make_unique<TypedShow>(settings);
}
