// Keeps all the text in one buffer and the lengths in another. An edit streams the text, a record
// at a time, into a second buffer, and the two change places.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "task.hpp"

namespace {

class Records : public Log {
public:
    explicit Records(std::span<const std::string_view> records)
        : text_(records.size() * max_record_length + 16), spare_(text_.size()) {
        std::vector<std::string_view> sorted(records.begin(), records.end());
        std::ranges::sort(sorted);
        char* end = text_.data();
        for (const std::string_view record : sorted) {
            end = std::ranges::copy(record, end).out;
            lengths_.push_back(static_cast<std::uint8_t>(record.size()));
        }
    }

    void apply(const Edit& edit) override {
        const char* from = text_.data();
        char* to = spare_.data();
        for (std::uint8_t& length : lengths_) {
            const std::string_view record(from, length);
            from += length;
            if (edit.column < record.size() && record[edit.column] >= edit.low &&
                record[edit.column] <= edit.high) {
                const std::size_t rest = std::min(edit.column + edit.erase, record.size());
                char* end = std::ranges::copy(record.substr(0, edit.column), to).out;
                end = std::ranges::copy(edit.insert, end).out;
                end = std::ranges::copy(record.substr(rest), end).out;
                length =
                    static_cast<std::uint8_t>(std::min<std::size_t>(end - to, max_record_length));
            } else {
                std::copy(record.begin(), record.end(), to);
            }
            to += length;
        }
        text_.swap(spare_);
    }

    std::size_t write(std::span<char> out) const override {
        const char* from = text_.data();
        char* end = out.data();
        for (const std::size_t length : lengths_) {
            end = std::copy_n(from, length, end);
            *end++ = '\n';
            from += length;
        }
        return end - out.data();
    }

private:
    std::vector<char> text_;
    std::vector<char> spare_;
    std::vector<std::uint8_t> lengths_;
};

}  // namespace

std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records) {
    return std::make_unique<Records>(records);
}
