#include "perflab/workload.hpp"

#include <numeric>
#include <utility>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "task.hpp"

namespace {

constexpr std::size_t timed_edits = 500;  // in each document
constexpr std::size_t timed_documents = 64;
constexpr std::uint32_t longest_timed_text = 15;
constexpr std::uint32_t cells = 1U << levels;
constexpr std::size_t small_sizes = 24;

// The long life of this size repeats one busy call. Its nodes come to more memory than a solution
// may have, and so do its texts, so no pool that was set aside in advance can hide a leak.
constexpr std::size_t busy_size = 5400;
constexpr std::size_t busy_documents = 32;
constexpr std::uint32_t busy_paste = 1'800'000;

Edit timed_edit(perflab::Random& random, std::uint32_t version, std::uint32_t versions) {
    const bool undone = random.one_in(16);
    return {.from = version - 1 - (undone ? random.below(std::min(version, 4U)) : 0),
            .cell = random.below(cells),
            .length = random.between(8, longest_timed_text),
            .read_in = random.between(version, versions)};
}

Edit any_edit(perflab::Random& random, std::uint32_t version, std::uint32_t versions,
              std::size_t longest_text) {
    Edit edit = timed_edit(random, version, versions);
    if (random.one_in(versions / 4 + 8)) {
        edit.from = random.below(version);
    }
    if (random.one_in(2)) {
        edit.cell = perflab::draw_value(random, 0U, cells - 1);
    }
    edit.length = perflab::draw_length(random, 0, longest_text);
    if (random.one_in(4)) {
        edit.read_in = random.one_in(2) ? version : random.between(0, versions);
    }
    return edit;
}

// For each edit of a document, the version whose text its read finds, or 0 for an empty cell. It
// walks the tree of versions with one sheet, making each edit on the way down and undoing it after.
std::vector<std::uint32_t> versions_found(std::span<const Edit> edits) {
    std::vector<std::vector<std::uint32_t>> children(edits.size() + 1);
    std::vector<std::vector<std::uint32_t>> reads(edits.size() + 1);
    for (std::uint32_t index = 0; index < edits.size(); ++index) {
        children[edits[index].from].push_back(index + 1);
        reads[edits[index].read_in].push_back(index);
    }
    std::vector<std::uint32_t> found(edits.size());
    std::vector<std::uint32_t> sheet(cells);
    std::vector<std::uint32_t> replaced(edits.size() + 1);
    for (std::uint32_t version = 0; version > 0 || !children[0].empty();) {
        if (children[version].empty()) {
            sheet[edits[version - 1].cell] = replaced[version];
            version = edits[version - 1].from;
            continue;
        }
        std::vector<std::uint32_t>& unvisited = children[version];
        version = unvisited.back();
        unvisited.pop_back();
        replaced[version] = std::exchange(sheet[edits[version - 1].cell], version);
        for (const std::uint32_t index : reads[version]) {
            found[index] = sheet[edits[index].cell];
        }
    }
    return found;
}

class SheetWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_edits,
                .items = timed_edits * timed_documents,
                .edge_sizes = {timed_edits},
                .small_sizes = small_sizes,
                .largest_size = 70'000,
                .drawn_cases = 32,
                .long_lives = {12, busy_size},
                .most_growth_bytes = 4 << 20,
                .size_name = "edits"};
    }

    void generate(perflab::Case& test) override {
        if (test.timed) {
            std::ranges::fill(given.documents.resize(timed_documents), test.size);
            draw_edits([&](auto... place) { return timed_edit(test.random, place...); });
            draw_texts(test.random, true);
            given.read.resize(given.edits.size() * (longest_timed_text + 1));
            return;
        }
        if (test.size != busy_size) {
            draw_assortment(test);
        } else if (test.call == 0) {
            draw_busy_call(test.random);
        } else {
            return;
        }
        draw_texts(test.random, !test.random.one_in(4));
        work_out_answer();
        // The spare room lets an answer that is too long show as one.
        given.read.resize(expected_.size() + 16);
    }

    void check() const override { perflab::expect_equal(answer.read, expected_); }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        const auto read = std::ranges::upper_bound(reads_, index, {}, &Read::end);
        if (read == reads_.end() || &input == &given.documents) {
            return std::nullopt;
        }
        return &input == &given.edits ? read - reads_.begin() : read->text;
    }

private:
    struct Read {
        std::size_t end;   // in the answer
        std::size_t text;  // where what it finds begins in `texts`
    };

    template <class Draw>
    void draw_edits(Draw draw) {
        Edit* next =
            given.edits.resize(std::reduce(given.documents.begin(), given.documents.end())).data();
        for (const std::uint32_t count : given.documents) {
            for (std::uint32_t version = 1; version <= count; ++version) {
                *next++ = draw(version, count);
            }
        }
    }

    void draw_texts(perflab::Random& random, bool only_letters) {
        std::size_t characters = 0;
        for (const Edit& edit : given.edits) {
            characters += edit.length;
        }
        const std::span texts = given.texts.resize(characters);
        perflab::fill_bits(random, texts);
        if (only_letters) {
            for (char& letter : texts) {
                letter = static_cast<char>('a' + (letter & 15));
            }
        }
    }

    // A longer document after a shorter one, and a shorter after a longer.
    void draw_assortment(perflab::Case& test) {
        perflab::Random& random = test.random;
        const std::span documents = given.documents.resize(3);
        documents[0] = perflab::draw_length(random, 0, test.size);
        documents[1] = test.size;
        documents[2] = perflab::draw_length(random, 0, test.size);
        const std::size_t longest = test.dimension("longest text", 0, 6'000'000 / (test.size + 4));
        draw_edits([&](std::uint32_t version, std::uint32_t versions) {
            Edit edit = any_edit(random, version, versions, longest);
            // Now and then a whole file is pasted in among the other texts.
            if (test.size > small_sizes && random.one_in(2 * test.size)) {
                edit.length = random.between(4'000, 300'000);
            }
            return edit;
        });
    }

    // Many documents, so that a little lost with each adds up. The first has half of the edits.
    void draw_busy_call(perflab::Random& random) {
        const std::span documents = given.documents.resize(busy_documents + 1);
        std::ranges::fill(documents, busy_size / 2 / busy_documents);
        documents[0] = busy_size / 2;
        draw_edits([&](auto... place) { return timed_edit(random, place...); });
        // The first text is replaced at once, which keeps it out of the answer.
        given.edits[0] = {.from = 0, .cell = 0, .length = busy_paste, .read_in = 0};
        given.edits[1] = {.from = 1, .cell = 0, .length = 1, .read_in = 2};
    }

    void work_out_answer() {
        expected_.clear();
        reads_.clear();
        const Edit* next = given.edits.data();
        const char* text = given.texts.data();
        for (const std::uint32_t count : given.documents) {
            const std::span edits(next, count);
            next += count;
            std::vector<std::string_view> texts{{text, 0}};
            for (const Edit& edit : edits) {
                texts.emplace_back(text, edit.length);
                text += edit.length;
            }
            for (const std::uint32_t version : versions_found(edits)) {
                expected_.append(texts[version]).push_back('|');
                const std::size_t start = texts[version].data() - given.texts.data();
                reads_.push_back({expected_.size(), start});
            }
        }
    }

    std::string expected_;
    std::vector<Read> reads_;
};

}  // namespace

PERFLAB_WORKLOAD(SheetWorkload)
