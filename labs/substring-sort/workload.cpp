#include "perflab/workload.hpp"

#include <bit>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "task.hpp"

namespace {

constexpr std::size_t timed_substrings = 512;
// How many bases a plain sort may have to compare in an untimed case.
constexpr std::size_t most_work = 240'000'000;
constexpr std::size_t longest_spread = 1'200'000;

struct Shape {
    std::size_t strand_bytes;
    std::uint32_t length;
    std::uint32_t mutation_gap;  // on average
    std::uint32_t period;
    std::uint32_t motif;  // two bits for each base
};

// Common prefixes are long, so that the bases read count for more than each comparison's fixed
// cost.
Shape timed_shape(perflab::Case& test) {
    return {.strand_bytes = std::max(test.size * 640, test.size * 64 + 40'400),
            .length = test.random.between(40'000, 40'400),
            .mutation_gap = 15'000,
            .period = 3,
            // Never one base throughout, which would be a different amount of work.
            .motif = (test.random.below(1 << 12) & ~0b101U) | 0b100};
}

Shape untimed_shape(perflab::Case& test) {
    perflab::Random& random = test.random;
    const std::size_t comparisons = test.size * std::bit_width(test.size) + 1;
    const std::uint32_t length =
        test.dimension("length", 0, std::min<std::size_t>(most_work / comparisons, 200'000));
    // Few cases have such long substrings, so each must count. Any two of these share a prefix, of
    // fewer or more than 2^16 bases, and a mutation of C or G can make either one the smaller.
    if (length > 65'536) {
        return {.strand_bytes = test.dimension("last start", 4 * length, longest_spread) + length,
                .length = length,
                .mutation_gap = length / 2,
                .period = 1,
                .motif = random.between(1, 2)};
    }
    const std::size_t last_start = test.dimension("last start", 0, longest_spread);
    // With rare mutations, substrings are equal or part anywhere, even in their last base.
    const std::uint32_t gap =
        random.one_in(2) ? length + 2 : perflab::draw_length(random, 1, length);
    return {.strand_bytes = last_start + length,
            .length = length,
            .mutation_gap = gap,
            .period = random.between(1, 6),
            .motif = random.below(1 << 12)};
}

// A tandem repeat: one short motif over and over, with a mutation now and then.
void write_repeat(perflab::Random& random, const Shape& shape, std::span<std::uint8_t> strand) {
    random.fill(strand);
    for (std::size_t i = 0, phase = 0; i < strand.size(); ++i) {
        strand[i] = (strand[i] & ~base_bits) | ((shape.motif >> (2 * phase)) & base_bits);
        phase = phase + 1 == shape.period ? 0 : phase + 1;
    }
    for (std::size_t i = random.below(shape.mutation_gap); i < strand.size();
         i += random.between(1, 2 * shape.mutation_gap)) {
        strand[i] ^= random.between(1, 3);
    }
}

// Makes the starts less even: one is the last possible, and they may recur or come in order.
void disturb(perflab::Random& random, std::uint32_t last_start, std::span<std::uint32_t> starts) {
    if (starts.empty()) {
        return;
    }
    starts[random.below(starts.size())] = last_start;
    const std::uint32_t kind = random.below(8);
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const auto rising = static_cast<std::uint32_t>((i + 1) * last_start / starts.size());
        if (kind < 2) {
            starts[i] = kind == 0 ? rising : last_start - rising;
        } else if (kind == 2) {
            starts[i] = perflab::pick(random, starts);
        }
    }
}

class SortWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_substrings,
                // An edge size gets longer substrings than a small size does.
                .edge_sizes = {2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 33, 64},
                // Each half of the largest sort has over 2^16 entries.
                .largest_size = 132'000,
                // Enough long substrings for some to share a prefix of nearly their whole length.
                .large_shapes = {{300'000, longest_spread, 100}},
                .size_name = "substrings"};
    }

    void generate(perflab::Case& test) override {
        const Shape shape = test.timed ? timed_shape(test) : untimed_shape(test);
        write_repeat(test.random, shape, given.strand.resize(shape.strand_bytes));
        given.length.assign(shape.length);
        const std::uint32_t last_start = shape.strand_bytes - shape.length;
        for (std::uint32_t& start : given.starts.resize(test.size)) {
            start = test.random.between(0, last_start);
        }
        if (!test.timed) {
            disturb(test.random, last_start, given.starts);
        }
    }

    // Checking an order is much cheaper than finding it, so only a wrong answer pays for a sort.
    void check() const override {
        const std::string bases = letters();
        const auto key = [&](std::uint32_t start) { return key_of(bases, start); };
        if (!has_same_starts() || !std::ranges::is_sorted(answer.starts, {}, key)) {
            perflab::expect_equal(answer.starts, sorted_starts(bases));
        }
    }

    // The first base at which the misplaced substring differs from the one that belongs there.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input != &given.strand || answer.starts[index] > last_start()) {
            return std::nullopt;
        }
        const std::string bases = letters();
        const auto [found, start] = key_of(bases, answer.starts[index]);
        const std::string_view wanted = key_of(bases, sorted_starts(bases)[index]).first;
        const std::size_t same = std::ranges::mismatch(found, wanted).in1 - found.begin();
        return same < found.size() ? start + same : start;
    }

private:
    using Key = std::pair<std::string_view, std::uint32_t>;

    Key key_of(std::string_view bases, std::uint32_t start) const {
        return {bases.substr(start, given.length[0]), start};
    }

    std::size_t last_start() const { return given.strand.size() - given.length[0]; }

    std::string letters() const {
        std::string bases(given.strand.size(), ' ');
        std::ranges::transform(given.strand, bases.begin(),
                               [](std::uint8_t byte) { return "ACGT"[byte & base_bits]; });
        return bases;
    }

    bool has_same_starts() const {
        std::vector<std::uint32_t> left(last_start() + 1);
        for (const std::uint32_t start : given.starts) {
            ++left[start];
        }
        for (const std::uint32_t start : answer.starts) {
            if (start >= left.size() || left[start] == 0) {
                return false;
            }
            --left[start];
        }
        return answer.starts.size() == given.starts.size();
    }

    std::vector<std::uint32_t> sorted_starts(std::string_view bases) const {
        std::vector<std::uint32_t> starts(given.starts.begin(), given.starts.end());
        std::ranges::sort(starts, {}, [&](std::uint32_t start) { return key_of(bases, start); });
        return starts;
    }
};

}  // namespace

PERFLAB_WORKLOAD(SortWorkload)
