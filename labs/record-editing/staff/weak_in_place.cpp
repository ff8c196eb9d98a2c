// No copy of unchanged records, but every visit still follows two pointers to a random place.
#include <algorithm>
#include <list>
#include <string>

#include "task.hpp"

namespace {

void edit_in_place(std::string& record, const Edit& edit) {
    if (edit.column < record.size() && edit.low <= record[edit.column] &&
        record[edit.column] <= edit.high) {
        record.replace(edit.column, edit.erase, edit.insert);
        record.resize(std::min(record.size(), max_record_length));
    }
}

class Records : public Log {
public:
    explicit Records(std::span<const std::string_view> records)
        : records_(records.begin(), records.end()) {
        records_.sort();
    }

    void apply(const Edit& edit) override {
        for (std::string& record : records_) {
            edit_in_place(record, edit);
        }
    }

    std::size_t write(std::span<char> out) const override {
        char* end = out.data();
        for (const std::string& record : records_) {
            end = std::ranges::copy(record, end).out;
            *end++ = '\n';
        }
        return end - out.data();
    }

private:
    // Records change length, so each has its own block of memory.
    std::list<std::string> records_;
};

}  // namespace

std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records) {
    return std::make_unique<Records>(records);
}
