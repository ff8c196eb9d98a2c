#pragma once

#include <cstdint>
#include <string_view>

#include "fields.hpp"
#include "groups.hpp"

// So many bytes after the lines can be read.
inline constexpr std::size_t padding = 128;

// What one thread has found so far.
struct Tally {
    explicit Tally(const Query& query) : fields(query) {}

    Fields fields;
    Groups groups;
    std::uint64_t lines = 0;
    std::uint64_t matched = 0;

    // `found` has a bit for each field that this line has, all of which meet their conditions.
    void count_line(std::uint32_t found) {
        if ((found & fields.required) != fields.required) {
            return;
        }
        const auto value = [&](std::size_t index) -> const Value& {
            return fields.all[(found >> index & 1) * index].value;
        };
        ++matched;
        const std::size_t keys = fields.keys.size();
        groups.add(value(keys > 0 ? fields.keys[0] : 0), value(keys > 1 ? fields.keys[1] : 0),
                   value(fields.measure));
    }
};

// Each line ends with '\n'.
void scan_lines(std::string_view lines, Tally& tally);
