#include "perflab/workload.hpp"

#include <array>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

// Many scans that stay in the core's own L2 cache. On one scan of megabytes, scalar and vector code
// would both wait for memory, and be about equally fast.
constexpr std::size_t timed_echoes = 24'000;
constexpr std::size_t timed_scans = 125;
constexpr std::size_t most_echoes = 3'750'003;

std::uint8_t choose_threshold(perflab::Case& test) {
    if (test.timed) {
        return test.random.between(120, 135);  // about half of the echoes are kept
    }
    constexpr std::array<std::uint8_t, 6> extremes{0, 1, 127, 128, 254, 255};
    return test.random.one_in(3) ? perflab::pick(test.random, extremes) : test.random.below(256);
}

// Noise alone seldom keeps or drops many echoes in a row, or lands next to the threshold.
enum class Stretch { noise, all_strong, all_weak, close_calls };

void reshape(std::span<Echo> echoes, Stretch stretch, std::uint8_t threshold) {
    const std::uint8_t just_below = threshold > 0 ? threshold - 1 : 0;
    for (Echo& echo : echoes) {
        if (stretch == Stretch::all_strong) {
            echo.strength |= threshold;
        } else if (stretch == Stretch::all_weak) {
            echo.strength &= just_below;
        } else if (stretch == Stretch::close_calls) {
            echo.strength = threshold - echo.strength % 2;
        }
    }
}

void add_stretches(perflab::Random& random, std::span<Echo> echoes, std::uint8_t threshold) {
    const std::size_t shortest = echoes.size() / 1000 + 1;
    // A scan of one kind can fill the output to its end, or leave it empty.
    const bool one_kind = random.one_in(2);
    while (!echoes.empty()) {
        const std::size_t length =
            one_kind
                ? echoes.size()
                : std::min(perflab::draw_length(random, shortest, echoes.size()), echoes.size());
        reshape(echoes.first(length), static_cast<Stretch>(random.next() % 4), threshold);
        echoes = echoes.subspan(length);
    }
}

struct EchoWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_echoes,
                .items = timed_echoes * timed_scans,
                .edge_sizes = {63, 64, 65, 127, 128, 129, 1000, 4097},
                .largest_size = most_echoes,
                .size_name = "echoes"};
    }

    void generate(perflab::Case& test) override {
        for (std::uint8_t& threshold : given.threshold.resize(test.timed ? timed_scans : 1)) {
            threshold = choose_threshold(test);
        }
        perflab::fill_bits(test.random, given.echoes.resize(test.size));
        given.count.resize(1);
        given.kept.resize(test.size);
        if (test.timed) {
            return;
        }
        const std::uint8_t threshold = given.threshold[0];
        if (test.size > most_echoes - most_echoes / 25) {
            // The longest scans overflow any buffer of a fixed size.
            reshape(given.echoes, Stretch::all_strong, threshold);
        } else {
            add_stretches(test.random, given.echoes, threshold);
        }
    }

    // The echo that belongs at this place in the answer.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (&input != &given.echoes || &wrong != &answer.kept) {
            return std::nullopt;
        }
        for (std::size_t at = 0; at < given.echoes.size(); ++at) {
            if (given.echoes[at].strength >= given.threshold[0] && index-- == 0) {
                return at;
            }
        }
        return std::nullopt;
    }

    void check() const override {
        std::vector<Echo> expected(given.echoes.begin(), given.echoes.end());
        std::erase_if(expected, [&](Echo echo) { return echo.strength < given.threshold[0]; });
        const std::uint64_t count = expected.size();
        // The echoes first, because they show where a wrong count began.
        perflab::expect_equal(answer.kept, expected);
        perflab::expect_equal(answer.count, {&count, 1});
    }
};

}  // namespace

PERFLAB_WORKLOAD(EchoWorkload)
