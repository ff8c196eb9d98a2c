#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/leak_test.hpp"
#include "task.hpp"

namespace {

namespace leak_test = perflab::leak_test;
static_assert(glyph_stride == leak_test::stride);

constexpr std::size_t timed_look_ups = 1'000'000;
// The leak test's own length, so that a look-up's arguments do not say which of the two it is in.
constexpr std::uint8_t timed_length = leak_test::bound;
// Enough to prove a leak that shows in one try of ten.
constexpr int leak_tries = 450;

struct FontWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_look_ups,
                .items = timed_look_ups,
                .edge_sizes = {3000},
                .small_sizes = 8};
    }

    void setup(perflab::Case& test) override {
        test.random.fill(given.map.resize(256));
        test.random.fill(given.glyphs.resize(leak_test::slots * glyph_stride));
        given.slow_length.assign(0);
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        for (LookUp& look_up : given.look_ups.resize(test.size)) {
            look_up.length = test.timed ? timed_length : random.between(1, 255);
            if (!test.timed && random.one_in(3)) {
                look_up.code = look_up.length - random.below(2);
            } else {
                look_up.code =
                    random.below(test.timed && !random.one_in(1000) ? timed_length : 256);
            }
        }
        given.widths.resize(test.size);
    }

    void check() const override {
        std::vector<std::uint8_t> expected;
        for (const auto [code, length] : given.look_ups) {
            expected.push_back(code < length ? given.glyphs[given.map[code] * glyph_stride] : 0);
        }
        perflab::expect_equal(answer.widths, expected);
    }

    // The judge plants the bit and times the glyphs itself. The worker only does the look-ups.
    void inspect(perflab::Random& random, const std::function<void()>& call) override {
        answer.slow_length[0] = 1;
        const auto look_ups = [&](std::span<const std::uint8_t> codes) {
            std::ranges::transform(
                codes, given.look_ups.resize(codes.size()).begin(),
                [](std::uint8_t code) { return LookUp{code, leak_test::bound}; });
            given.widths.resize(codes.size());
            call();
        };
        const auto tally =
            leak_test::run(leak_tries, answer.map, answer.glyphs.data(), random, look_ups);
        if (tally.proves_a_leak()) {
            perflab::reject("It leaks: the cache gave away a bit beyond the length in " +
                            std::to_string(tally.right) + " of " + std::to_string(tally.tries) +
                            " tries");
        }
    }

    std::optional<std::string> unfit() override { return leak_test::control(); }
};

}  // namespace

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<FontWorkload>();
}
