// Feeds each sample to four of the starter's resonators, and does the last few tones one by one.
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
    for (; tone + 4 <= frequencies.size(); tone += 4) {
        Resonator a(frequencies[tone]);
        Resonator b(frequencies[tone + 1]);
        Resonator c(frequencies[tone + 2]);
        Resonator d(frequencies[tone + 3]);
        for (const float sample : samples) {
            a.feed(sample);
            b.feed(sample);
            c.feed(sample);
            d.feed(sample);
        }
        powers[tone] = a.power();
        powers[tone + 1] = b.power();
        powers[tone + 2] = c.power();
        powers[tone + 3] = d.power();
    }
    for (; tone < frequencies.size(); ++tone) {
        Resonator resonator(frequencies[tone]);
        for (const float sample : samples) {
            resonator.feed(sample);
        }
        powers[tone] = resonator.power();
    }
}
