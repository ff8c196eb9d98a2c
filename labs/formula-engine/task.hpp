// README.md has the specification.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

inline constexpr std::size_t max_line_length = 1000;
inline constexpr std::size_t max_digits = 15;
inline constexpr std::uint32_t max_count = 100'000;  // in `name[count]` and `for count`

struct Series {
    std::string_view name;
    std::span<const double> samples;
};

enum class Kind : std::uint32_t { blank, invalid, record, alert };

// What became of one line. A field that does not apply to its kind is zero.
struct Report {
    Kind kind = Kind::blank;
    // For an alert:
    std::uint32_t firing = 0;     // at how many samples it fires
    std::uint32_t incidents = 0;  // how often it starts to fire
    std::uint32_t first = 0;      // the first sample at which it fires, or zero if there is none
    // For a record:
    double lowest = 0;
    double highest = 0;
};

// Evaluates each line of `rules` at every sample, and writes its report.
//
// Each line ends with '\n', and `reports` has one element per line. Each series has `length`
// samples, from 0 to 1,000,000, and a valid name that no other has. The records' values would take
// at most 64 MiB together. You may keep memory from one call to the next.
void evaluate_rules(std::string_view rules, std::span<const Series> series, std::size_t length,
                    std::span<Report> reports);
