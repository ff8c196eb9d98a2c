#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "environment.hpp"
#include "lexer.hpp"
#include "parser.hpp"
#include "summary.hpp"
#include "task.hpp"

namespace {

Report evaluate_line(const std::string& line, Environment& environment, std::size_t length) {
    std::optional<Rule> rule;
    try {
        rule = parse_rule(line, environment);
    } catch (const RuleError&) {
        return {.kind = Kind::invalid};
    }
    if (!rule) {
        return {.kind = Kind::blank};
    }
    std::vector<double> values = evaluate_all(*rule->formula, length);
    if (rule->kind == Kind::alert) {
        return summarize_alert(values, rule->hold);
    }
    const Report report = summarize_record(values);
    environment.add_record(rule->name, std::move(values));
    return report;
}

}  // namespace

void evaluate_rules(std::string_view rules, std::span<const Series> series, std::size_t length,
                    std::span<Report> reports) {
    Environment environment(series);
    std::istringstream lines{std::string(rules)};
    std::string line;
    for (Report& report : reports) {
        std::getline(lines, line);
        report = evaluate_line(line, environment, length);
    }
}
