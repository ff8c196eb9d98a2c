#include "perflab/workload.hpp"

#include <cstdint>
#include <string_view>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

using namespace std::string_view_literals;

constexpr std::size_t timed_bytes = 5 << 20;
constexpr std::size_t most_bytes = timed_bytes * 5 / 2;
constexpr std::size_t spare_offsets = 64;
// Long enough to overflow a 16-bit count of bytes or marks.
constexpr std::size_t longest_stretch = 140'000;

bool is_delimiter(char byte) { return byte == ',' || byte == '\n'; }

void write_words(perflab::Random& random, std::span<char> text) {
    perflab::fill_bits(random, text);
    for (char& byte : text) {
        const int letter = byte & 31;
        byte = static_cast<char>(letter < 26 ? 'a' + letter : ' ');
    }
}

// Product reviews: rows of three plain fields, then a title and a comment, both in quotes.
// Returns the number of commas and line feeds.
std::size_t write_reviews(std::uint64_t seed, std::span<char> text) {
    perflab::Random random(seed);
    write_words(random, text);
    std::size_t at = 0;
    std::size_t delimiters = 0;
    const auto put = [&](std::size_t gap, char mark) {
        at += gap;
        if (at < text.size()) {
            text[at++] = mark;
            delimiters += is_delimiter(mark);
        }
    };
    while (at < text.size()) {
        put(random.between(1, 8), ',');
        put(random.between(0, 12), ',');
        put(random.between(2, 16), ',');
        put(0, '"');
        put(random.between(2, 12), perflab::pick(random, ",  -"sv));
        put(random.between(2, 12), '"');
        put(0, ',');
        put(0, '"');
        put(random.between(2, 16), perflab::pick(random, ",,.\n"sv));
        const char mark = perflab::pick(random, "\"..."sv);  // a quote in a field is doubled
        put(random.between(2, 16), mark);
        put(0, mark);
        put(random.between(2, 16), '"');
        put(0, '\n');
    }
    return delimiters;
}

// The last three differ from a mark only in their top bit.
constexpr auto crowd = "\"\",,\n\r\\'a\0\xa2\xac\x8a"sv;

// What no tidy file holds: crowds of marks, bytes of every value, or one byte throughout.
void write_awkward(std::uint64_t seed, std::span<char> text) {
    perflab::Random random(seed);
    const auto fill = [&](auto draw) {
        // A long text repeats itself, which keeps it cheap. The period is prime, to fit no block.
        constexpr std::size_t period = 2003;
        std::ranges::generate(text.first(std::min(period, text.size())), draw);
        for (std::size_t at = period; at < text.size(); at += period) {
            std::copy_n(text.begin(), std::min(period, text.size() - at), &text[at]);
        }
    };
    const std::uint32_t gap = random.between(2, 16);
    switch (random.below(5)) {
        case 0:
            return fill([&] { return perflab::pick(random, crowd); });
        case 1:
            return fill([&] { return random.one_in(150) ? '"' : perflab::pick(random, ",,\n"sv); });
        case 2:
            return fill([&] { return random.one_in(gap) ? perflab::pick(random, ",\n"sv) : 'a'; });
        case 3:
            return fill([&] {
                return random.one_in(gap) ? perflab::pick(random, crowd)
                                          : static_cast<char>(random.below(256));
            });
        default:
            std::ranges::fill(text, perflab::pick(random, crowd));
    }
}

// Stretches of every kind and length. A shorter text is the start of a longer one, so that a
// failure survives when the judge shrinks it.
void write_stretches(perflab::Random& random, std::span<char> text) {
    while (!text.empty()) {
        const std::size_t length = perflab::draw_length(random, 1, longest_stretch);
        const std::span<char> stretch = text.first(std::min(length, text.size()));
        if (random.one_in(6)) {
            write_reviews(random.next(), stretch);
        } else {
            write_awkward(random.next(), stretch);
        }
        // This puts some stretches with no quotes of their own inside quotes.
        if (random.one_in(4)) {
            stretch.front() = '"';
        }
        text = text.subspan(stretch.size());
    }
}

struct ScanWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_bytes,
                .edge_sizes = {62,  63,  64,  65,  66,  95,  96,  97,  127,  128,  129,  130, 191,
                               192, 193, 255, 256, 257, 511, 512, 513, 1024, 4095, 4096, 4097},
                .largest_size = most_bytes,
                .long_lives = {12, 300}};
    }

    void generate(perflab::Case& test) override {
        const std::span<char> text = given.text.resize(test.size);
        if (test.timed || test.random.one_in(8)) {
            given.offsets.resize(write_reviews(test.random.next(), text) + spare_offsets);
        } else {
            write_stretches(test.random, text);
            const auto delimiters = std::ranges::count(text, ',') + std::ranges::count(text, '\n');
            given.offsets.resize(delimiters + spare_offsets);
        }
    }

    void check() const override { perflab::expect_equal(answer.offsets, separators()); }

    // The two lists part at the smaller offset: it is either left out or reported wrongly.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& /*input*/,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        const std::vector<std::uint32_t> expected = separators();
        std::size_t offset = index < expected.size() ? expected[index] : given.text.size();
        if (index < answer.offsets.size()) {
            offset = std::min<std::size_t>(offset, answer.offsets[index]);
        }
        return offset < given.text.size() ? std::optional(offset) : std::nullopt;
    }

    std::vector<std::uint32_t> separators() const {
        std::vector<std::uint32_t> found;
        found.reserve(given.offsets.size());
        std::size_t quotes = 0;
        for (std::uint32_t offset = 0; const char byte : given.text) {
            if (quotes % 2 == 0 && is_delimiter(byte)) {
                found.push_back(offset);
            }
            quotes += byte == '"';
            ++offset;
        }
        return found;
    }
};

}  // namespace

PERFLAB_WORKLOAD(ScanWorkload)
