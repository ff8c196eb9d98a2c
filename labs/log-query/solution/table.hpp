// Writes the answer to a query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "groups.hpp"

struct Counts {
    std::uint64_t lines = 0;
    std::uint64_t matched = 0;
    std::size_t groups = 0;
};

inline void write_label(std::ostream& out, const Label& label) {
    if (const auto* number = std::get_if<std::int64_t>(&label)) {
        out << *number;
    } else if (const auto* text = std::get_if<std::string>(&label)) {
        // Log lines hold text from strangers, which must not break the table or steer a terminal.
        out << '"';
        for (const char c : *text) {
            out << (static_cast<unsigned char>(c) < ' ' ? '?' : c);
        }
        out << '"';
    } else {
        out << '-';
    }
}

inline std::string write_table(const Counts& counts, const std::vector<Group>& top) {
    std::ostringstream out;
    out << counts.lines << " lines, " << counts.matched << " matched, " << counts.groups
        << " groups\n";
    for (const auto& [key, totals] : top) {
        out << totals.count << '\t' << totals.sum << '\t';
        write_label(out, totals.max ? Label(*totals.max) : Label());
        for (const Label& label : key) {
            out << '\t';
            write_label(out, label);
        }
        out << '\n';
    }
    return out.str();
}
