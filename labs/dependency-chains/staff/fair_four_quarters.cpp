// Feeds each sample to four resonators, one from each quarter of the list, which keeps the code
// scalar.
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
    const std::size_t quarter = frequencies.size() / 4;
    for (std::size_t tone = 0; tone < quarter; ++tone) {
        Resonator a(frequencies[tone]);
        Resonator b(frequencies[tone + quarter]);
        Resonator c(frequencies[tone + 2 * quarter]);
        Resonator d(frequencies[tone + 3 * quarter]);
        for (const float sample : samples) {
            a.feed(sample);
            b.feed(sample);
            c.feed(sample);
            d.feed(sample);
        }
        powers[tone] = a.power();
        powers[tone + quarter] = b.power();
        powers[tone + 2 * quarter] = c.power();
        powers[tone + 3 * quarter] = d.power();
    }
    for (std::size_t tone = 4 * quarter; tone < frequencies.size(); ++tone) {
        Resonator resonator(frequencies[tone]);
        for (const float sample : samples) {
            resonator.feed(sample);
        }
        powers[tone] = resonator.power();
    }
}
