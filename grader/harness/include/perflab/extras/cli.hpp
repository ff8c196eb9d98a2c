// What the projects' command-line programs share: reading tables, and reporting errors.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <exception>
#include <fstream>
#include <iterator>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace perflab::cli {

// The whole file, without a byte order mark.
inline std::string read_text(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot open " + path);
    }
    std::string text{std::istreambuf_iterator<char>(file), {}};
    if (text.find('\0') != std::string::npos) {
        throw std::runtime_error(path + " is not UTF-8 text. It may have been saved as UTF-16.");
    }
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

struct Row {
    std::string place;  // as FILE:LINE
    std::vector<std::string> cells;

    [[noreturn]] void refuse(const std::string& why) const {
        throw std::runtime_error(place + ": " + why);
    }

    // A number with a thousands separator would otherwise be read as two.
    void allow_cells(std::size_t most) const {
        for (std::size_t column = most; column < cells.size(); ++column) {
            if (!cells[column].empty()) {
                refuse("this row has more than " + std::to_string(most) + " cells");
            }
        }
    }

    template <class Number>
    Number number(std::size_t column) const {
        if (column >= cells.size()) {
            refuse("column " + std::to_string(column + 1) + " is missing");
        }
        const std::string& cell = cells[column];
        Number value{};
        const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
        if (error != std::errc() || end != cell.data() + cell.size()) {
            refuse("\"" + cell + "\" is not a number that column " + std::to_string(column + 1) +
                   " can hold");
        }
        return value;
    }
};

// The rows of a CSV file whose cells hold no separator. Empty rows are left out, as are comments,
// which begin with "# ". The first row shows whether the separator is a comma, a semicolon or a
// tab.
inline std::vector<Row> read_table(const std::string& path) {
    std::istringstream lines(read_text(path));
    std::vector<Row> rows;
    char separator = ',';
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const bool is_comment = line.starts_with("# ") || line.starts_with("\"# ");
        if (line.find_first_not_of(" \t\r,;#") == std::string::npos || is_comment) {
            continue;
        }
        if (const std::size_t at = line.find_first_of(",;\t"); rows.empty() && at != line.npos) {
            separator = line[at];
        }
        Row& row = rows.emplace_back(Row{path + ":" + std::to_string(number), {}});
        std::istringstream cells(line + separator);
        for (std::string cell; std::getline(cells, cell, separator);) {
            cell.erase(cell.find_last_not_of(" \r\"") + 1);
            row.cells.push_back(cell.erase(0, cell.find_first_not_of(" \"")));
        }
    }
    const auto ends_empty = [](const Row& row) {
        return row.cells.size() > 1 && row.cells.back().empty();
    };
    while (!rows.empty() && std::ranges::all_of(rows, ends_empty)) {
        std::ranges::for_each(rows, [](Row& row) { row.cells.pop_back(); });
    }
    return rows;
}

// The body of main(), for a program that takes exactly `count` arguments.
inline int run(std::span<char*> arguments, std::size_t count, const char* usage,
               int (*program)(std::span<char*>)) {
    if (arguments.size() != count + 1) {
        std::fprintf(stderr, "Usage: %s\n", usage);
        return 2;
    }
    try {
        return program(arguments.subspan(1));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}

}  // namespace perflab::cli
