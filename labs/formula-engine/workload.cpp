#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <vector>

#include "buffers.hpp"
#include "generate/odd_rules.hpp"
#include "generate/usual_rules.hpp"

namespace {

using perflab::Random;

// One shape of timed input. A case's size is its number of rules times `length`.
struct Shape {
    std::size_t hosts;
    std::size_t length;
    unsigned records_in_ten;
};
constexpr std::array<Shape, 3> shapes{{{6, 2880, 3}, {60, 360, 2}, {1, 20'160, 6}}};

// Noise around a level that drifts, from about 0 to 100, with a burst now and then.
void draw_usual_samples(Random& random, std::span<double> samples) {
    double level = perflab::uniform(random, 20, 60);
    for (double& sample : samples) {
        const std::uint64_t bits = random.next();
        level += (40 - level) / 64 + (static_cast<double>(bits & 0xffff) / 0x8000 - 1) * 2;
        level += bits >> 55 == 0 ? 45 : 0;
        sample = level + static_cast<double>(bits >> 16 & 0xffff) / 0x8000;
    }
}

// Runs of equal values make alerts hold, and small whole numbers make == come true.
void draw_odd_samples(Random& random, std::span<double> samples) {
    using Limits = std::numeric_limits<double>;
    constexpr std::array special{0.0,
                                 -0.0,
                                 Limits::quiet_NaN(),
                                 Limits::infinity(),
                                 -Limits::infinity(),
                                 Limits::max(),
                                 1e-300,
                                 0.1,
                                 0x1p53,
                                 -2.5};
    const std::uint32_t texture = random.below(4);
    const std::size_t longest_run =
        random.one_in(2) ? 1 : perflab::draw_length(random, 1, samples.size());
    while (!samples.empty()) {
        const std::size_t run =
            std::min<std::size_t>(random.between(1, longest_run), samples.size());
        double value = static_cast<double>(random.next()) * 0x1p-60 - 8;
        if (texture == 0 && random.one_in(3)) {
            value = perflab::pick(random, special);
        } else if (texture < 2) {
            value = static_cast<double>(random.below(7)) - 3;
        }
        std::ranges::fill(samples.first(run), value);
        samples = samples.subspan(run);
    }
}

struct LabWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.workloads = {{"fleet", 460'800}, {"tenants", 360'000}, {"fortnight", 604'800}},
                .edge_sizes = {63, 64, 65, 128, 255, 256, 257, 513},
                .small_sizes = 24,
                .largest_size = 70'000,
                .large_shapes = {{70'000, 20, 1}, {20, 70'000, 1}, {1, 8, 140'000}},
                .long_lives = {3},
                .long_calls = 100,
                .size_name = "samples"};
    }

    void generate(perflab::Case& test) override {
        if (test.timed) {
            const Shape shape = shapes[test.workload];
            UsualRules rules(test.random, shape.hosts);
            set_series(test.random, rules.series(), shape.length, draw_usual_samples);
            set_rules(rules.write(std::max<std::size_t>(test.size / shape.length, 1),
                                  shape.records_in_ten));
            return;
        }
        const std::size_t count = test.dimension("series", 1, 200'000 / (test.size + 200) + 1);
        const std::size_t lines = test.dimension("rules", 0, 300'000 / (test.size + 150) + 1);
        OddRules rules(test.random, count, test.size);
        set_series(test.random, rules.series(), test.size, draw_odd_samples);
        set_rules(rules.write(lines));
    }

    // A wrong report is shown beside the start of its line.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input != &given.rules) {
            return std::nullopt;
        }
        const char* start = given.rules.begin();
        for (; index > 0; --index) {
            start = std::find<const char*>(start, given.rules.end(), '\n') + 1;
        }
        return start - given.rules.begin();
    }

private:
    void set_series(Random& random, const std::vector<std::string>& names, std::size_t length,
                    void (*draw)(Random&, std::span<double>)) {
        const std::span samples = given.samples.resize(names.size() * length);
        std::string text;
        for (std::size_t row = 0; row < names.size(); ++row) {
            text += names[row] + '\n';
            draw(random, samples.subspan(row * length, length));
        }
        given.names.assign(text);
        given.length.assign(static_cast<std::uint32_t>(length));
    }

    void set_rules(const std::string& text) {
        given.rules.assign(text);
        given.reports.resize(std::ranges::count(text, '\n'));
    }
};

}  // namespace

PERFLAB_WORKLOAD(LabWorkload)
