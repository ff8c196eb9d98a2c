#include <algorithm>
#include <cstdint>
#include <vector>

#include "task.hpp"

namespace {

// Writes the edited record and its newline, and returns its new length.
std::size_t write_edited(std::string_view record, const Edit& edit, char* out) {
    const std::string_view tail = record.substr(std::min(edit.column + edit.erase, record.size()));
    char* end = std::ranges::copy(record.substr(0, edit.column), out).out;
    end = std::ranges::copy(edit.insert, end).out;
    end = std::ranges::copy(tail, end).out;
    const std::size_t length = std::min<std::size_t>(end - out, max_record_length);
    out[length] = '\n';
    return length;
}

class Records : public Log {
public:
    explicit Records(std::span<const std::string_view> records)
        // The extra record is room for a result that has not been cut to length yet.
        : text_((records.size() + 1) * (max_record_length + 1)), spare_(text_.size()) {
        std::vector<std::string_view> sorted(records.begin(), records.end());
        std::ranges::sort(sorted);
        for (const std::string_view record : sorted) {
            std::ranges::copy(record, &text_[used_]);
            used_ += record.size();
            text_[used_++] = '\n';
            lengths_.push_back(record.size());
        }
    }

    // Reads one buffer from start to end while writing the other, and then swaps them.
    void apply(const Edit& given) override {
        const Edit edit = given;  // or every character written might have changed it
        const char* uncopied = text_.data();
        const char* record = text_.data();
        char* out = spare_.data();
        for (std::uint8_t& length : lengths_) {
            const char* next = record + length + 1;
            if (edit.column < length && edit.low <= record[edit.column] &&
                record[edit.column] <= edit.high) {
                out = std::copy(uncopied, record, out);  // all the unchanged records at once
                length = write_edited({record, length}, edit, out);
                out += length + 1;
                uncopied = next;
            }
            record = next;
        }
        used_ = std::copy(uncopied, record, out) - spare_.data();
        text_.swap(spare_);
    }

    std::size_t write(std::span<char> out) const override {
        std::copy_n(text_.begin(), used_, out.begin());
        return used_;
    }

private:
    std::vector<char> text_;  // every record with its newline, back to back
    std::vector<char> spare_;
    std::size_t used_ = 0;
    std::vector<std::uint8_t> lengths_;
};

}  // namespace

std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records) {
    return std::make_unique<Records>(records);
}
