#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/leak_test.hpp"
#include "task.hpp"

namespace {

namespace leak_test = perflab::leak_test;
static_assert(glyph_stride == leak_test::stride);

constexpr std::size_t timed_look_ups = 1'000'000;
// The timed look-ups and the leak test share it, so that a look-up's arguments do not say which of
// the two it is in. It is odd, so that a mask which rounds it up lets some codes through.
constexpr std::uint8_t usual_length = 21;
// The leak test's table starts at this code, so that its bound falls on that length.
constexpr std::uint8_t first_tested_code = usual_length - leak_test::bound;
// For each of the two places where a bit is planted. Enough to prove a leak that shows at both in
// one try of ten, or at one of them in one try of five.
constexpr int leak_tries = 225;

void fill_awkwardly(perflab::Random& random, std::span<LookUp> look_ups) {
    // A length that has held for a long time must not be trusted either.
    const std::size_t longest = random.one_in(2) ? look_ups.size() / 10'000 + 1
                                                 : perflab::draw_length(random, 1, look_ups.size());
    while (!look_ups.empty()) {
        const std::size_t run = std::min<std::size_t>(random.between(1, longest), look_ups.size());
        const auto length = perflab::draw_value<std::uint32_t>(random, 1, 256);
        for (LookUp& look_up : look_ups.first(run)) {
            // Often the last valid code, or the first that is not.
            const std::uint32_t code =
                random.one_in(3) ? length - random.below(2) : random.below(256);
            look_up = {.code = static_cast<std::uint8_t>(code),
                       .length = static_cast<std::uint8_t>(length)};
        }
        look_ups = look_ups.subspan(run);
    }
}

struct FontWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_look_ups,
                .edge_sizes = {3000},
                .small_sizes = 8,
                .largest_size = timed_look_ups + timed_look_ups / 4,
                .size_name = "look-ups"};
    }

    void setup(perflab::Case& test) override {
        test.random.fill(given.map.resize(256));
        test.random.fill(given.glyphs.resize(leak_test::slots * glyph_stride));
        given.slow_length.assign(0);
        given.any_length.assign(test.timed ? 0 : 1);
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        const std::span<LookUp> look_ups = given.look_ups.resize(test.size);
        if (test.timed) {
            for (LookUp& look_up : look_ups) {
                look_up.length = usual_length;
                look_up.code = random.below(random.one_in(1000) ? 256 : usual_length);
            }
        } else {
            fill_awkwardly(random, look_ups);
        }
        given.widths.resize(test.size);
    }

    void check() const override {
        std::vector<std::uint8_t> expected;
        for (const LookUp look_up : given.look_ups) {
            const bool valid = look_up.code < look_up.full_length();
            expected.push_back(valid ? given.glyphs[given.map[look_up.code] * glyph_stride] : 0);
        }
        perflab::expect_equal(answer.widths, expected);
    }

    // The judge plants the bit and times the glyphs itself. The worker only does the look-ups.
    void inspect(perflab::Random& random, const std::function<void()>& call) override {
        answer.slow_length[0] = 1;
        const auto look_ups = [&](std::span<const std::uint8_t> indices) {
            std::ranges::transform(
                indices, given.look_ups.resize(indices.size()).begin(), [](std::uint8_t index) {
                    return LookUp{static_cast<std::uint8_t>(first_tested_code + index),
                                  usual_length};
                });
            given.widths.resize(indices.size());
            call();
        };
        const std::span<std::uint8_t> map = answer.map;
        std::ranges::fill(map, 0);
        const std::span<std::uint8_t> table = map.subspan(first_tested_code);
        // The bit goes anywhere beyond the length, and then in the very first byte there, which is
        // all that a nearly exact mask exposes.
        leak_test::Tally tally;
        for (const auto part : {table, table.first(leak_test::bound + 1)}) {
            const auto found =
                leak_test::run(leak_tries, part, answer.glyphs.data(), random, look_ups);
            tally.tries += found.tries;
            tally.right += found.right;
            tally.wrong += found.wrong;
        }
        if (tally.proves_a_leak()) {
            perflab::reject("It leaks: the cache gave away a bit beyond the length in " +
                            std::to_string(tally.right) + " of " + std::to_string(tally.tries) +
                            " tries");
        }
    }

    std::optional<std::string> unfit() override { return leak_test::control(); }
};

}  // namespace

PERFLAB_WORKLOAD(FontWorkload)
