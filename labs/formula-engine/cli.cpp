// Evaluates a file of rules over a CSV file of series, and prints what became of each rule.
#include "perflab/extras/cli.hpp"

#include <cctype>
#include <cstdio>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "perflab/text.hpp"
#include "task.hpp"

namespace {

using perflab::cli::Row;

bool is_name(const std::string& text) {
    const std::set<std::string> keywords{"and", "or", "not", "for"};
    const auto in_name = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '.';
    };
    return text.find_first_of("0123456789.") != 0 && !text.empty() &&
           std::ranges::all_of(text, in_name) && !keywords.contains(text);
}

// The first row names the series, and each later one is a sample. An empty cell is a NaN.
std::vector<std::vector<double>> read_columns(const std::vector<Row>& rows) {
    const std::vector<std::string>& names = rows[0].cells;
    for (const std::string& name : names) {
        if (!is_name(name) || std::ranges::count(names, name) > 1) {
            rows[0].refuse("the first row must name each series once, and has \"" + name + "\"");
        }
    }
    if (rows.size() > 1'000'001) {
        rows.back().refuse("there are over 1,000,000 samples");
    }
    std::vector<std::vector<double>> columns(names.size());
    for (const Row& row : std::span(rows).subspan(1)) {
        if (row.cells.size() != names.size()) {
            row.refuse("there are " + std::to_string(row.cells.size()) + " cells, and " +
                       std::to_string(names.size()) + " names in the first row");
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            columns[i].push_back(row.cells[i].empty() ? std::numeric_limits<double>::quiet_NaN()
                                                      : row.number<double>(i));
        }
    }
    return columns;
}

void print(std::size_t number, const std::string& line, const Report& report) {
    std::printf("%zu: %s\n", number, line.substr(0, line.find('\r')).c_str());
    if (report.kind == Kind::invalid) {
        std::puts("    is not a valid rule");
    } else if (report.kind == Kind::record && report.lowest > report.highest) {
        std::puts("    has no value that is a number");
    } else if (report.kind == Kind::record) {
        std::printf("    ranges from %s to %s\n", perflab::show(report.lowest).c_str(),
                    perflab::show(report.highest).c_str());
    } else if (report.incidents == 0) {
        std::puts("    never fires");
    } else {
        std::printf("    first fires at sample %u; incidents: %u; samples firing: %u\n",
                    report.first, report.incidents, report.firing);
    }
}

int evaluate(std::span<char*> paths) {
    std::string rules = perflab::cli::read_text(paths[0]);
    rules += rules.ends_with('\n') ? "" : "\n";
    const std::vector<Row> rows = perflab::cli::read_table(paths[1]);
    if (rows.empty()) {
        throw std::runtime_error(std::string(paths[1]) + " is empty");
    }
    const std::vector<std::vector<double>> columns = read_columns(rows);
    std::vector<Series> series;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        series.push_back({rows[0].cells[i], columns[i]});
    }
    std::vector<Report> reports(std::ranges::count(rules, '\n'));
    evaluate_rules(rules, series, rows.size() - 1, reports);

    std::istringstream lines(rules);
    std::string line;
    for (std::size_t i = 0; std::getline(lines, line); ++i) {
        if (reports[i].kind != Kind::blank) {
            print(i + 1, line, reports[i]);
        }
    }
    return std::ranges::count(reports, Kind::invalid, &Report::kind) > 0 ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
    return perflab::cli::run({argv, argv + argc}, 2,
                             "./perflab run formula-engine RULES SERIES.csv", evaluate);
}
