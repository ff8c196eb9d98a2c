#include "perflab/workload.hpp"

#include "buffers.hpp"

namespace {

constexpr std::size_t timed_records = 12'000;
constexpr std::size_t timed_edits = 24;

char any_letter(perflab::Random& random) { return static_cast<char>('a' + random.below(26)); }

std::size_t choose_length(perflab::Case& test) {
    if (test.timed) {
        return test.random.between(40, 100);
    }
    if (test.size < 4 || test.random.one_in(4)) {
        return test.random.below(10);
    }
    return max_record_length - test.random.below(test.random.one_in(2) ? 4 : max_record_length);
}

StoredEdit choose_edit(perflab::Case& test) {
    perflab::Random& random = test.random;
    StoredEdit edit{};
    const bool anywhere = !test.timed && test.size >= 4 && random.one_in(2);
    edit.column = random.below(test.timed ? 40 : anywhere ? max_record_length : 8);
    // A timed edit changes 2 records in 26.
    const std::uint32_t letters = test.timed ? 2 : random.between(1, 26);
    edit.low = static_cast<char>('a' + random.below(27 - letters));
    edit.high = static_cast<char>(edit.low + letters - 1);
    edit.erase = random.below(9);
    edit.text_length = random.below(9);
    std::ranges::generate(edit.text, [&] { return any_letter(random); });
    return edit;
}

class LogWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_records,
                .items = timed_records * timed_edits,
                .edge_sizes = {63, 64, 65, 257, 3000}};
    }

    void setup(perflab::Case& test) override {
        std::string text;
        for (std::size_t count = 0; count < test.size; ++count) {
            std::string record(choose_length(test), ' ');
            std::ranges::generate(record, [&] { return any_letter(test.random); });
            text.append(record).push_back('\n');
            if (!test.timed) {
                expected_.push_back(record);
            }
        }
        given.records.assign(text);
        std::ranges::sort(expected_);
    }

    void generate(perflab::Case& test) override {
        given.written.resize(test.size * (max_record_length + 1));
        const std::size_t count =
            test.timed ? timed_edits : test.random.below(test.size / 8 % 8 + 3);
        for (StoredEdit& stored : given.edits.resize(count)) {
            stored = choose_edit(test);
            const Edit edit = stored.view();
            for (std::string& record : expected_) {
                const char found = edit.column < record.size() ? record[edit.column] : '\0';
                if (edit.low <= found && found <= edit.high) {
                    record.erase(edit.column, edit.erase).insert(edit.column, edit.insert);
                    record = record.substr(0, max_record_length);
                }
            }
        }
    }

    void check() const override {
        std::string text;
        for (const std::string& record : expected_) {
            text.append(record).push_back('\n');
        }
        perflab::expect_equal(answer.written, text);
    }

private:
    std::vector<std::string> expected_;  // only for untimed cases
};

}  // namespace

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<LogWorkload>();
}
