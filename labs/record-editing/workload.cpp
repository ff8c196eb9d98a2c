#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_records = 12'000;
constexpr std::size_t timed_edits = 40;
constexpr std::size_t longest_change = 8;
constexpr std::size_t long_life_records = 5;

// The characters that a log and its edits are made of.
struct Alphabet {
    char first = 'a';
    std::uint32_t count = 26;

    char any(perflab::Random& random) const {
        return static_cast<char>(first + random.below(count));
    }
};

Alphabet choose_alphabet(perflab::Random& random) {
    constexpr std::uint32_t printable = '~' - ' ' + 1;
    if (random.one_in(3)) {
        return {};
    }
    const std::uint32_t count = random.one_in(2) ? printable : random.between(1, 4);
    return {static_cast<char>(' ' + perflab::draw_value(random, 0U, printable - count)), count};
}

std::string timed_log(perflab::Case& test) {
    std::string text;
    for (std::size_t count = 0; count < test.size; ++count) {
        std::string record(test.random.between(40, 100), ' ');
        std::ranges::generate(record, [&] { return Alphabet{}.any(test.random); });
        text.append(record).push_back('\n');
    }
    return text;
}

std::string any_log(perflab::Case& test, Alphabet alphabet) {
    perflab::Random& random = test.random;
    std::vector<std::size_t> lengths(test.size);
    const std::size_t longest = random.one_in(4) ? 9 : max_record_length;
    // Only longer logs may have one length throughout, so that a long life has something to edit.
    if (test.size > long_life_records) {
        perflab::fill_values<std::size_t>(random, lengths, 0, longest);
    } else {
        std::ranges::generate(lengths, [&] { return random.between(0, longest); });
    }
    // Records are cut from one long text, which is cheaper than drawing every character.
    std::string source(test.size + max_record_length, ' ');
    std::ranges::generate(source, [&] { return alphabet.any(random); });
    // They may all begin alike, as times do, so that sorting has to look further.
    const std::size_t alike = random.one_in(2) ? perflab::draw_length(random, 0, longest) : 0;
    std::string text;
    for (const std::size_t length : lengths) {
        const std::size_t prefix = std::min(alike, length);
        text.append(source, 0, prefix).append(source, random.below(test.size), length - prefix);
        text.push_back('\n');
    }
    return text;
}

// It changes 1 record in 26.
StoredEdit timed_edit(perflab::Random& random) {
    StoredEdit edit{};
    edit.column = random.below(40);
    edit.low = Alphabet{}.any(random);
    edit.high = edit.low;
    edit.erase = random.below(longest_change + 1);
    edit.text_length = random.below(longest_change + 1);
    std::ranges::generate(edit.text, [&] { return Alphabet{}.any(random); });
    return edit;
}

StoredEdit any_edit(perflab::Case& test, Alphabet alphabet) {
    perflab::Random& random = test.random;
    StoredEdit edit{};
    edit.column = perflab::draw_value<std::size_t>(random, 0, max_record_length - 1);
    edit.low = alphabet.any(random);
    edit.high = alphabet.any(random);
    if (edit.low > edit.high && !random.one_in(8)) {
        std::swap(edit.low, edit.high);
    }
    // A range may take in the newline, or whatever a solution pads its records with.
    if (random.one_in(4)) {
        edit.low = perflab::draw_value<char>(random);
    }
    if (random.one_in(4)) {
        edit.high = perflab::draw_value<char>(random);
    }
    edit.erase = random.below(longest_change + 1);
    edit.text_length = random.below(longest_change + 1);
    if (test.call >= 2) {
        if (random.one_in(4) && test.growing() != (edit.text_length > edit.erase)) {
            std::swap(edit.erase, edit.text_length);
        }
        // An empty record never changes again, and a long life would soon have no others.
        edit.text_length = std::max<std::size_t>(edit.text_length, edit.column == 0 ? 1 : 0);
    }
    std::ranges::generate(edit.text, [&] { return alphabet.any(random); });
    return edit;
}

std::size_t count_edits(perflab::Case& test) {
    // Once in a long life, over 2^16 edits come between two writes.
    if (test.call >= 2) {
        return test.call == 120 ? 70'000 : perflab::draw_length(test.random, 0, 300);
    }
    const std::size_t most = std::min<std::size_t>(900'000 / (test.size + 1), 20'000);
    const std::size_t edits = test.dimension("edits", 1, most);
    return test.call == 0 ? edits : perflab::draw_length(test.random, 0, edits);
}

class LogWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_records,
                .items = timed_records * timed_edits,
                .edge_sizes = {63, 64, 65, 128, 129},
                .largest_size = 70'000,
                .drawn_cases = 48,
                .long_lives = {long_life_records},
                .size_name = "records"};
    }

    void setup(perflab::Case& test) override {
        if (test.timed) {
            given.records.assign(timed_log(test));
            return;
        }
        alphabet_ = choose_alphabet(test.random);
        given.records.assign(any_log(test, alphabet_));
        for (std::string_view rest(given.records.data(), given.records.size()); !rest.empty();) {
            originals_.push_back(rest.substr(0, rest.find('\n')));
            rest.remove_prefix(originals_.back().size() + 1);
        }
        std::ranges::sort(originals_);
        expected_ = std::vector<std::string>(originals_.begin(), originals_.end());
    }

    void generate(perflab::Case& test) override {
        given.written.resize(test.size * (max_record_length + 1));
        for (StoredEdit& stored :
             given.edits.resize(test.timed ? timed_edits : count_edits(test))) {
            stored = test.timed ? timed_edit(test.random) : any_edit(test, alphabet_);
            const Edit edit = stored.view();
            for (std::string& record : expected_) {
                if (edit.column < record.size() && edit.low <= record[edit.column] &&
                    record[edit.column] <= edit.high) {
                    record.replace(edit.column, edit.erase, edit.insert);
                    record.resize(std::min(record.size(), max_record_length));
                }
            }
        }
    }

    void check() const override {
        std::string text;
        text.reserve(given.written.size());
        for (const std::string& record : expected_) {
            text.append(record).push_back('\n');
        }
        perflab::expect_equal(answer.written, text);
    }

    // Where the record with the wrong character stood before it was sorted and edited.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        for (std::size_t line = 0; line < expected_.size() && &input == &given.records; ++line) {
            if (index <= expected_[line].size()) {
                const std::size_t start = originals_[line].data() - given.records.data();
                return start + std::min(index, originals_[line].size());
            }
            index -= expected_[line].size() + 1;
        }
        return std::nullopt;
    }

private:
    // These are only for untimed cases.
    Alphabet alphabet_;
    std::vector<std::string_view> originals_;
    std::vector<std::string> expected_;
};

}  // namespace

PERFLAB_WORKLOAD(LogWorkload)
