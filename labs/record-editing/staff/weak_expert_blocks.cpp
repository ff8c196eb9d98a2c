// Gives each record a block of fixed size and edits it in place, but does so as each edit comes.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "task.hpp"

namespace {

// There is room for a result that has not been cut to length yet.
struct Record {
    std::array<char, max_record_length + 8> text;
};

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

    void apply(const Edit& given) override {
        const Edit edit = given;
        for (std::size_t i = 0; i < records_.size(); ++i) {
            char* const at = &records_[i].text[edit.column];
            if (edit.column < lengths_[i] && edit.low <= *at && *at <= edit.high) {
                const std::size_t rest = lengths_[i] - edit.column;
                const std::size_t erased = std::min(edit.erase, rest);
                std::memmove(at + edit.insert.size(), at + erased, rest - erased);
                std::ranges::copy(edit.insert, at);
                lengths_[i] =
                    std::min(lengths_[i] - erased + edit.insert.size(), max_record_length);
            }
        }
    }

    std::size_t write(std::span<char> out) const override {
        char* end = out.data();
        for (std::size_t i = 0; i < records_.size(); ++i) {
            end = std::copy_n(records_[i].text.begin(), lengths_[i], end);
            *end++ = '\n';
        }
        return end - out.data();
    }

private:
    std::vector<Record> records_;
    std::vector<std::uint8_t> lengths_;
};

}  // namespace

std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records) {
    return std::make_unique<Records>(records);
}
