#include "perflab/workload.hpp"

#include <array>
#include <numeric>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_echoes = 1'500'000;
constexpr std::size_t timed_bands = 16;

// The strongest echo of each band, in rising order.
std::vector<std::uint8_t> choose_edges(perflab::Case& test) {
    std::vector<std::uint8_t> edges;
    if (test.timed) {
        // One edge in each stretch keeps the bands uneven, and every legend about as hard.
        constexpr std::size_t stretch = 255 / (timed_bands - 1);
        for (std::size_t band = 0; band + 1 < timed_bands; ++band) {
            edges.push_back(band * stretch + test.random.below(stretch));
        }
    } else {
        constexpr std::array<std::size_t, 6> extremes{1, 2, 16, 17, 255, 256};
        const std::size_t bands = test.random.one_in(3) ? perflab::pick(test.random, extremes)
                                                        : perflab::draw_length(test.random, 1, 256);
        edges.resize(255);
        std::iota(edges.begin(), edges.end(), 0);
        perflab::shuffle(test.random, edges);
        edges.resize(bands - 1);
        std::ranges::sort(edges);
    }
    edges.push_back(255);
    return edges;
}

class SonarWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_echoes,
                .edge_sizes = {63, 64, 65, 127, 128, 129, 1000, 4097},
                .largest_size = 1'875'003,
                .size_name = "echoes"};
    }

    void generate(perflab::Case& test) override {
        if (!test.timed && test.call > 0 && test.random.one_in(2)) {
            adjust_legend(test.random);
        } else {
            new_legend(test);
        }
        test.random.fill(given.echoes.resize(test.size));
        given.pixels.resize(test.size);
        if (!test.timed) {
            add_edge_echoes(test.random);
        }
    }

    // A wrong pixel comes from its echo, and from that echo's band.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input == &given.legend && index < given.echoes.size()) {
            return band_of(given.echoes[index]);
        }
        return index;
    }

    void check() const override {
        std::vector<std::uint16_t> expected(given.echoes.size());
        std::ranges::transform(given.echoes, expected.begin(), [&](std::uint8_t echo) {
            return given.legend[band_of(echo)].colour;
        });
        perflab::expect_equal(answer.pixels, expected);
    }

private:
    std::size_t band_of(std::uint8_t echo) const {
        return std::ranges::lower_bound(given.legend, echo, {}, &Band::strongest) -
               given.legend.begin();
    }

    void new_legend(perflab::Case& test) {
        const std::vector<std::uint8_t> edges = choose_edges(test);
        changed_band_.reset();
        given.legend.resize(edges.size());
        for (std::size_t band = 0; band < edges.size(); ++band) {
            given.legend[band].strongest = edges[band];
            given.legend[band].colour = test.timed
                                            ? test.random.below(1 << 16)
                                            : perflab::draw_value<std::uint16_t>(test.random);
        }
    }

    // Two colours swap, or one colour or edge changes. A careless test for "the same legend" misses
    // that.
    void adjust_legend(perflab::Random& random) {
        const std::span<Band> legend = given.legend;
        const std::size_t band = random.below(legend.size());
        if (band > 0 && random.one_in(3)) {
            std::swap(legend[band].colour, legend[band - 1].colour);
        } else if (band + 1 == legend.size() || random.one_in(2)) {
            legend[band].colour ^= 1 << random.below(16);
        } else {
            const std::size_t lowest = band == 0 ? 0 : legend[band - 1].strongest + 1;
            legend[band].strongest = random.between(lowest, legend[band + 1].strongest - 1);
        }
        changed_band_ = band;
    }

    // Mistakes gather on the two sides of an edge. After 255 comes 0.
    void add_edge_echoes(perflab::Random& random) {
        const std::size_t count = std::min<std::size_t>((given.echoes.size() + 1) / 2, 10'000);
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t band = changed_band_ && random.one_in(2)
                                         ? *changed_band_
                                         : random.below(given.legend.size());
            const std::size_t place = random.below(given.echoes.size());
            given.echoes[place] = given.legend[band].strongest + random.below(2);
        }
    }

    std::optional<std::size_t> changed_band_;
};

}  // namespace

PERFLAB_WORKLOAD(SonarWorkload)
