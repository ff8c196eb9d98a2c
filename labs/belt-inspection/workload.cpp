#include "perflab/workload.hpp"

#include <algorithm>
#include <vector>

#include "buffers.hpp"
#include "data.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::uint32_t timed_pixels = 256 * 1024;

class ShiftWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.workloads = {{"shift", 1}},
                .small_sizes = 16,
                .largest_size = 400,
                .drawn_cases = 40,
                .large_shapes = {{max_strip_pixels, 1}, {max_strip_pixels, 2}},
                .long_lives = {3},
                .long_calls = 60,
                .size_name = "jobs"};
    }

    void generate(perflab::Case& test) override {
        jobs_.clear();
        test.timed ? draw_shift(test.random) : draw_any_jobs(test);
        given.jobs.assign(jobs_);
        given.results.resize(jobs_.size());
    }

private:
    void draw_shift(perflab::Random& random) {
        const Shift& shift = timed_shift;
        const std::span<std::uint8_t> strip = given.strip.resize(timed_pixels);
        random.fill(strip);
        for (std::uint8_t& pixel : strip) {
            pixel = static_cast<std::uint8_t>(shift.brightness + pixel * shift.speckle / 256);
        }
        const auto add = [&](Check check, Load load, unsigned level, unsigned least,
                             unsigned most) {
            const std::uint32_t length = std::min(load.pixels, timed_pixels);
            for (unsigned job = 0; job < load.jobs; ++job) {
                jobs_.push_back({check, static_cast<std::uint8_t>(level),
                                 static_cast<std::uint16_t>(random.between(least, most)),
                                 random.between(0, timed_pixels - length), length});
            }
        };
        const unsigned middle = shift.brightness + shift.speckle / 2;
        const unsigned glare = shift.brightness + shift.speckle * shift.glare_margin / 100;
        add(Check::exposure, shift.exposure, middle, 1, 500);
        add(Check::focus, shift.focus, middle, 1, 1);
        add(Check::contrast, shift.contrast, middle, 1, 1);
        add(Check::dropouts, shift.dropouts, middle, 1, 1);
        add(Check::edges, shift.edges, middle, 1, 1);
        add(Check::extent, shift.extent, middle, 1, 1);
        add(Check::glare, shift.glare, glare, 1, 1);
        add(Check::shading, shift.shading, 255 - middle, 1, 1);
        add(Check::tone, shift.tone, middle, 1, 400);
        add(Check::grade, shift.grade, middle, 3, 900);
        add(Check::streak, shift.streak, middle, shift.streak_width, shift.streak_width);
        add(Check::noise_floor, shift.noise_floor, middle, 1, 1000);
        add(Check::archive, shift.archive, middle, 1, 65'535);
        perflab::shuffle(random, jobs_);
    }

    void draw_any_jobs(perflab::Case& test) {
        perflab::Random& random = test.random;
        const std::size_t pixels = test.dimension("pixels", 0, 400'000 / (test.size + 1));
        const bool is_longest = pixels == max_strip_pixels;
        const std::span<std::uint8_t> strip = given.strip.resize(pixels);
        const auto one = perflab::draw_value<std::uint8_t>(random);
        const auto other = perflab::draw_value<std::uint8_t>(random);
        if (is_longest && test.size == 1) {
            std::ranges::fill(strip, 255);
        } else if (random.one_in(3)) {
            perflab::fill_values(random, strip, std::min(one, other), std::max(one, other));
        } else {
            random.fill(strip);
        }
        // The longest strip gets every check, over all of its length.
        for (std::size_t job = 0; job < (is_longest ? check_count : test.size); ++job) {
            const auto check = static_cast<Check>(is_longest ? job : random.below(check_count));
            const std::size_t length =
                is_longest || random.one_in(3) ? pixels : perflab::draw_length(random, 0, pixels);
            // Wide streaks on long strips would take the starter too long.
            const std::size_t most = check == Check::streak ? 40'000'000 / (length + 610) : 65'535;
            const std::size_t setting = random.one_in(8) ? std::clamp<std::size_t>(length, 1, most)
                                                         : perflab::draw_length(random, 1, most);
            const bool is_present = length > 0 && random.one_in(2);
            const std::uint32_t start = random.between(0, pixels - length);
            jobs_.push_back({check,
                             is_present ? strip[start] : perflab::draw_value<std::uint8_t>(random),
                             static_cast<std::uint16_t>(std::min<std::size_t>(setting, 65'535)),
                             start, static_cast<std::uint32_t>(length)});
        }
    }

    std::vector<Job> jobs_;
};

}  // namespace

PERFLAB_WORKLOAD(ShiftWorkload)
