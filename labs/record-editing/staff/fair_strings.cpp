// Keeps a vector of strings, made in sorted order, and edits each matching record in place.

#include <algorithm>
#include <string>
#include <vector>

#include "task.hpp"

namespace {

class Records : public Log {
public:
    explicit Records(std::span<const std::string_view> records) {
        std::vector<std::string_view> sorted(records.begin(), records.end());
        std::ranges::sort(sorted);
        records_.assign(sorted.begin(), sorted.end());
    }

    void apply(const Edit& edit) override {
        for (std::string& record : records_) {
            if (edit.column < record.size() && record[edit.column] >= edit.low &&
                record[edit.column] <= edit.high) {
                record.replace(edit.column, edit.erase, edit.insert);
                if (record.size() > max_record_length) {
                    record.resize(max_record_length);
                }
            }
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
    std::vector<std::string> records_;
};

}  // namespace

std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records) {
    return std::make_unique<Records>(records);
}
