#include "perflab/workload.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/tolerance.hpp"

namespace {

constexpr std::size_t timed_samples = 1 << 16;
constexpr std::size_t timed_tones = 96;

constexpr double lowest_frequency = 0.001;
constexpr double highest_frequency = 0.499;
constexpr std::size_t most_samples = 250'000;
// What a drawn case may cost.
constexpr std::size_t most_steps = 9'000'000;
constexpr std::size_t most_tones = 80'000;

// The definition in task.hpp, as a polynomial in exp(-2 pi i * frequency).
double power_of(double frequency, std::span<const float> samples) {
    const double cosine = std::cos(2 * std::numbers::pi * frequency);
    const double sine = -std::sin(2 * std::numbers::pi * frequency);
    double real = 0;
    double imaginary = 0;
    for (std::size_t t = samples.size(); t-- > 0;) {
        const double turned = real * cosine - imaginary * sine;
        imaginary = real * sine + imaginary * cosine;
        real = turned + samples[t];
    }
    return real * real + imaginary * imaginary;
}

void fill_with_noise(perflab::Random& random, std::span<float> samples) {
    for (float& sample : samples) {
        sample = perflab::uniform(random, -1, 1);
    }
}

// Noise, in which every sample matters, or something that real recordings have and noise lacks.
void record(perflab::Random& random, std::span<float> samples,
            std::span<const double> frequencies) {
    fill_with_noise(random, samples);
    if (random.one_in(4) && !frequencies.empty()) {
        // A square wave, the loudest that one of the tones can be.
        const double frequency = perflab::pick(random, frequencies);
        for (std::size_t t = 0; t < samples.size(); ++t) {
            const auto half_cycles = static_cast<std::size_t>(2 * frequency * t);
            samples[t] = half_cycles % 2 == 0 ? 1 : -1;
        }
    } else if (random.one_in(3)) {
        // A stretch that is silent, or clipped at either end of the range.
        const std::size_t first = random.between(0, samples.size());
        const std::size_t count = random.between(0, samples.size() - first);
        const float level = random.one_in(2) ? 0 : (random.one_in(2) ? 1 : -1);
        std::ranges::fill(samples.subspan(first, count), level);
    }
    if (random.one_in(4)) {
        // A quiet recording, in which a tone can still be far above the tolerance.
        const float gain = 1.0F / static_cast<float>(1 << random.between(1, 16));
        for (float& sample : samples) {
            sample *= gain;
        }
    }
}

struct ToneWorkload : perflab::Workload<Buffers> {
    // Checking costs as much as the starter, so a timed answer is checked at a secret few tones.
    std::vector<std::size_t> checked;

    perflab::Plan plan() const override {
        return {.timed_size = timed_samples,
                .items = timed_samples * timed_tones,
                .edge_sizes = {63, 64, 65, 1000, 4097},
                .one_right_answer = false,
                .largest_size = most_samples,
                .size_name = "samples"};
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        // One case exceeds the timed one in both lists, whatever it costs.
        const std::size_t least = test.size == most_samples ? timed_tones + 3 : 0;
        const std::size_t most = std::min(most_steps / (test.size + 1), most_tones);
        const std::size_t tones = test.timed ? timed_tones : test.dimension("tones", least, most);
        for (double& frequency : given.frequencies.resize(tones)) {
            frequency = lowest_frequency + 0.498 * perflab::uniform(random, 0, 1);
            // The ends of the range are where rounding does the most harm.
            if (!test.timed && random.one_in(16)) {
                frequency = random.one_in(2) ? lowest_frequency : highest_frequency;
            }
        }
        given.powers.resize(tones);
        checked.resize(tones);
        std::iota(checked.begin(), checked.end(), 0);
        if (test.timed) {
            fill_with_noise(random, given.samples.resize(test.size));
            perflab::shuffle(random, checked);
            checked.resize(tones / 6);
        } else {
            record(random, given.samples.resize(test.size), given.frequencies);
        }
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        return &input == &given.frequencies ? std::optional(index) : std::nullopt;
    }

    void check() const override {
        for (const std::size_t tone : checked) {
            const double exact = power_of(given.frequencies[tone], given.samples);
            const double allowed = 1e-6 * (exact + static_cast<double>(given.samples.size()));
            perflab::expect_near(answer.powers, tone, exact, allowed);
        }
    }
};

}  // namespace

PERFLAB_WORKLOAD(ToneWorkload)
