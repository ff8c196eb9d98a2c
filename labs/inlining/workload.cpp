#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_pixels = 1'000'000;
constexpr std::size_t mode_count = 6;
// From this size up, one size per mode has a single layer, in which every pair of shades meets.
constexpr std::size_t all_pairs = 256 * 256;

constexpr std::size_t most_pixels = timed_pixels * 5 / 4;
constexpr std::size_t most_layers = 1000;
// What a drawn picture may cost.
constexpr std::size_t most_blends = 9'000'000;

Pixel blended(Mode mode, int under, int over) {
    const std::array results{under * over / 255,     255 - (255 - under) * (255 - over) / 255,
                             std::min(under, over),  std::max(under, over),
                             (under + over + 1) / 2, std::abs(under - over)};
    return results[static_cast<std::size_t>(mode)];
}

// Mostly noise, and sometimes flat areas, which a solution might try to skip.
void paint(perflab::Random& random, std::span<Pixel> pixels) {
    if (random.one_in(8)) {
        perflab::fill_values(random, pixels);
    } else {
        random.fill(pixels);
    }
}

struct LayerWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        perflab::Plan plan{.timed_size = timed_pixels,
                           .items = timed_pixels * mode_count,
                           .edge_sizes = {63, 64, 65, 127, 128, 129, 1000, 4097},
                           .largest_size = most_pixels,
                           .long_lives = {3},
                           .long_calls = 100,
                           .size_name = "pixels"};
        for (std::size_t mode = 0; mode < mode_count; ++mode) {
            plan.edge_sizes.push_back(all_pairs + mode);
        }
        return plan;
    }

    void generate(perflab::Case& test) override {
        if (test.timed) {
            generate_timed(test);
        } else if (test.size >= all_pairs && test.size < all_pairs + mode_count) {
            generate_all_pairs(test);
        } else {
            generate_stack(test);
        }
        share_some_pixels(test);
    }

    // The pixel in the top layer.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (&input != &given.layers || input.size() == 0) {
            return std::nullopt;
        }
        return input.size() - wrong.size() + index;
    }

    void check() const override {
        std::vector<Pixel> expected(given.canvas.begin(), given.canvas.end());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            for (std::size_t layer = 0; layer < given.modes.size(); ++layer) {
                const Pixel over = given.layers[layer * expected.size() + i];
                expected[i] = blended(given.modes[layer], expected[i], over);
            }
        }
        perflab::expect_equal(answer.canvas, expected);
    }

private:
    void generate_timed(perflab::Case& test) {
        given.modes.assign(std::array{Mode::multiply, Mode::screen, Mode::darken, Mode::lighten,
                                      Mode::average, Mode::difference});
        perflab::shuffle(test.random, given.modes);
        test.random.fill(given.layers.resize(mode_count, test.size));
        test.random.fill(given.canvas.resize(test.size));
    }

    void generate_all_pairs(perflab::Case& test) {
        given.modes.assign(static_cast<Mode>(test.size - all_pairs));
        test.random.fill(given.layers.resize(test.dimension("layers", 1, 1), test.size));
        test.random.fill(given.canvas.resize(test.size));
        for (std::size_t pair = 0; pair < all_pairs; ++pair) {
            given.canvas[pair] = pair / 256;
            given.layers[pair] = pair % 256;
        }
    }

    void share_some_pixels(perflab::Case& test) {
        const std::span<std::uint8_t> shares = given.shares.resize(given.modes.size());
        for (std::size_t layer = 0; layer < shares.size(); ++layer) {
            shares[layer] = !test.timed && layer > 0 && test.random.one_in(8);
            if (shares[layer] != 0) {
                Pixel* const pixels = given.layers.data() + layer * test.size;
                std::copy_n(pixels - test.size, test.size, pixels);
            }
        }
    }

    void generate_stack(perflab::Case& test) {
        perflab::Random& random = test.random;
        const std::size_t pixels = test.size;
        // The many tiny pictures get few layers, because a solution may build a table for each.
        const std::size_t most = pixels <= 40 ? 10 : std::min(most_blends / pixels, most_layers);
        // One picture exceeds the timed one in both pixels and layers.
        const std::size_t least = pixels == most_pixels ? mode_count + 1 : 0;
        const std::size_t count = test.dimension("layers", least, most);
        const std::span<Mode> modes = given.modes.resize(count);
        const std::span<Pixel> layers = given.layers.resize(count, pixels);
        const bool one_mode = random.one_in(6);
        for (std::size_t layer = 0; layer < count; ++layer) {
            modes[layer] =
                one_mode && layer > 0 ? modes[0] : static_cast<Mode>(random.below(mode_count));
            paint(random, layers.subspan(layer * pixels, pixels));
        }
        paint(random, given.canvas.resize(pixels));
    }
};

}  // namespace

PERFLAB_WORKLOAD(LayerWorkload)
