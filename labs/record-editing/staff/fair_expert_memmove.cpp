// Fixed blocks, with their lengths in an array of their own. Saved edits are applied to a batch at
// a time: the matches are listed without a branch, and then changed with memmove.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "task.hpp"

namespace {

// There is room for a result that has not been cut to length yet.
struct Record {
    std::array<char, max_record_length + 8> text;
};

// An edit that owns its text.
struct SavedEdit {
    Edit edit;
    std::string insert;
};

constexpr std::size_t batch = 192;

void edit_batch(Edit edit, std::span<Record> records, std::uint8_t* lengths) {
    std::array<std::uint32_t, batch> matches;
    std::size_t count = 0;
    for (std::size_t i = 0; i < records.size(); ++i) {
        const char letter = records[i].text[edit.column];
        matches[count] = i;
        count += (edit.column < lengths[i]) & (edit.low <= letter) & (letter <= edit.high);
    }
    for (const std::size_t i : std::span(matches).first(count)) {
        char* const at = &records[i].text[edit.column];
        const std::size_t rest = lengths[i] - edit.column;
        const std::size_t erased = std::min(edit.erase, rest);
        std::memmove(at + edit.insert.size(), at + erased, rest - erased);
        std::ranges::copy(edit.insert, at);
        lengths[i] = std::min(lengths[i] - erased + edit.insert.size(), max_record_length);
    }
}

class Records : public Log {
public:
    explicit Records(std::span<const std::string_view> records) {
        std::vector<std::string_view> sorted(records.begin(), records.end());
        std::ranges::sort(sorted);
        for (const std::string_view record : sorted) {
            std::ranges::copy(record, records_.emplace_back().text.begin());
            lengths_.push_back(record.size());
        }
    }

    void apply(const Edit& edit) override { saved_.push_back({edit, std::string(edit.insert)}); }

    std::size_t write(std::span<char> out) const override {
        char* end = out.data();
        for (std::size_t first = 0; first < records_.size(); first += batch) {
            const std::size_t size = std::min(batch, records_.size() - first);
            for (const SavedEdit& saved : saved_) {
                Edit edit = saved.edit;
                edit.insert = saved.insert;
                edit_batch(edit, std::span(records_).subspan(first, size), &lengths_[first]);
            }
            for (std::size_t i = first; i < first + size; ++i) {
                end = std::copy_n(records_[i].text.begin(), lengths_[i], end);
                *end++ = '\n';
            }
        }
        saved_.clear();
        return end - out.data();
    }

private:
    mutable std::vector<Record> records_;
    mutable std::vector<std::uint8_t> lengths_;
    mutable std::vector<SavedEdit> saved_;
};

}  // namespace

std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records) {
    return std::make_unique<Records>(records);
}
