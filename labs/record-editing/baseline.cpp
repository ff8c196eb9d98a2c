#include <algorithm>
#include <list>
#include <string>

#include "task.hpp"

namespace {

std::string edited(const std::string& record, const Edit& edit) {
    if (edit.column >= record.size() || record[edit.column] < edit.low ||
        record[edit.column] > edit.high) {
        return record;
    }
    std::string result = record;
    result.replace(edit.column, edit.erase, edit.insert);
    result.resize(std::min(result.size(), max_record_length));
    return result;
}

class Records : public Log {
public:
    explicit Records(std::span<const std::string_view> records)
        : records_(records.begin(), records.end()) {
        records_.sort();
    }

    void apply(const Edit& edit) override {
        for (std::string& record : records_) {
            record = edited(record, edit);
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
