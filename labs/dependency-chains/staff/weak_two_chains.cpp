// Runs two resonators at once, which still leaves most of the core idle.
#include <cmath>
#include <numbers>

#include "task.hpp"

namespace {

struct Resonator {
    double tuning;
    double last = 0;
    double before = 0;

    explicit Resonator(double frequency) : tuning(2 * std::cos(2 * std::numbers::pi * frequency)) {}

    void feed(double sample) {
        const double next = sample + tuning * last - before;
        before = last;
        last = next;
    }

    double power() const { return last * last + before * before - tuning * last * before; }
};

}  // namespace

void measure_tones(std::span<const float> samples, std::span<const double> frequencies,
                   std::span<double> powers) {
    std::size_t tone = 0;
    for (; tone + 2 <= frequencies.size(); tone += 2) {
        Resonator a(frequencies[tone]);
        Resonator b(frequencies[tone + 1]);
        for (const float sample : samples) {
            a.feed(sample);
            b.feed(sample);
        }
        powers[tone] = a.power();
        powers[tone + 1] = b.power();
    }
    for (; tone < frequencies.size(); ++tone) {
        Resonator resonator(frequencies[tone]);
        for (const float sample : samples) {
            resonator.feed(sample);
        }
        powers[tone] = resonator.power();
    }
}
