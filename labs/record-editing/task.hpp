#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

inline constexpr std::size_t max_record_length = 120;

// Changes each record that has a character from `low` to `high` at `column`: up to `erase`
// characters from there on give way to `insert`, and the result is cut to max_record_length.
// A record that is too short to have that column stays as it is.
struct Edit {
    std::size_t column;       // below max_record_length
    char low;                 // any value
    char high;                // any value; nothing matches if it is below `low`
    std::size_t erase;        // at most 8
    std::string_view insert;  // at most 8 printable characters, and valid only during apply()
};

// Log records: lines of printable ASCII, possibly empty. Edits never reorder them.
class Log {
public:
    virtual ~Log() = default;

    virtual void apply(const Edit& edit) = 0;

    // Writes each record and a '\n' after it, and returns the number of characters. `out` has room
    // for max_record_length + 1 characters a record; what follows your text there is ignored.
    virtual std::size_t write(std::span<char> out) const = 0;
};

// Merges the records of many servers by sorting them, as each starts with its time. Not timed.
std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records);
