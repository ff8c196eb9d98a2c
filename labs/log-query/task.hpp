// README.md has the specification.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

// What a log keeps to.
inline constexpr std::size_t max_line_bytes = 1 << 20;
inline constexpr std::size_t max_depth = 64;
inline constexpr std::size_t max_integer_digits = 18;

// The names that lead to a value, from the outside in: {"http", "status"} for http.status.
// There are 1 to 4, each of 1 to 32 letters, digits and underscores. A query's paths may repeat,
// and one may be the start of another.
using Path = std::vector<std::string>;

enum class Comparison {
    equal,
    not_equal,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    contains
};

struct Condition {
    Path path;
    Comparison comparison;
    // A string goes with equal, not_equal or contains, and an integer with any but contains.
    std::variant<std::int64_t, std::string> operand;
};

enum class Ranking { count, sum, max };

struct Query {
    std::vector<Condition> where;  // at most 4
    std::vector<Path> group_by;    // at most 2
    Path measure;                  // or empty, for none
    Ranking rank_by = Ranking::count;
    std::size_t limit = 10;  // any value, even 0
};

// Answers the query over the JSON lines in a file, and returns the table as text.
//
// `log` is a regular file's descriptor, open for reading and at its start. You may read() it,
// pread() it, fstat() it or mmap() it. It has new contents in every call, so keep no mapping of it.
// You may start threads, and keep threads and memory from one call to the next.
std::string run_query(int log, const Query& query);
