#include <cmath>
#include <numbers>

#include "task.hpp"

namespace {

// Goertzel's method: a filter that rings at one frequency, as a string does beside a loudspeaker.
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

    // Two steps leave `last` and `before` in their old roles, so nothing has to be copied.
    void feed(double first, double second) {
        before = first + tuning * last - before;
        last = second + tuning * before - last;
    }

    double power() const { return last * last + before * before - tuning * last * before; }
};

}  // namespace

void measure_tones(std::span<const float> samples, std::span<const double> frequencies,
                   std::span<double> powers) {
    // Four chains that do not depend on one another: while one waits, the others advance.
    const std::size_t quarter = frequencies.size() / 4;
    for (std::size_t tone = 0; tone < quarter; ++tone) {
        Resonator a(frequencies[tone]);
        Resonator b(frequencies[tone + quarter]);
        Resonator c(frequencies[tone + 2 * quarter]);
        Resonator d(frequencies[tone + 3 * quarter]);
        // An odd sample goes first, when a step only sets `last` to it.
        const std::size_t odd = samples.size() % 2;
        a.last = b.last = c.last = d.last = odd == 1 ? samples[0] : 0;
        for (std::size_t t = odd; t < samples.size(); t += 2) {
            a.feed(samples[t], samples[t + 1]);
            b.feed(samples[t], samples[t + 1]);
            c.feed(samples[t], samples[t + 1]);
            d.feed(samples[t], samples[t + 1]);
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
