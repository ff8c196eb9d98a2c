// The job done with muParser: one parser, its optimiser on, and its bulk mode over whole series.
// The summaries are those of the staff's best. It takes only valid rules, with single spaces.
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "summary.hpp"
#include "task.hpp"

namespace {

struct Columns {
    std::size_t length;
    std::unordered_map<std::string, const double*> by_name{};
    std::deque<std::vector<double>> owned{};
};

// muParser calls this for each name that it has not met. A lagged series is a shifted copy.
double* find_column(const char* text, void* context) {
    Columns& columns = *static_cast<Columns*>(context);
    const std::string name = text;
    const std::size_t bracket = name.find('[');
    const double* samples = columns.by_name.at(name.substr(0, bracket));
    if (bracket == std::string::npos) {
        return const_cast<double*>(samples);
    }
    const std::size_t lag =
        std::min<std::size_t>(std::stoul(name.substr(bracket + 1)), columns.length);
    std::vector<double>& shifted = columns.owned.emplace_back(lag, samples[0]);
    shifted.insert(shifted.end(), samples, samples + columns.length - lag);
    return shifted.data();
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
}

}  // namespace

void evaluate_rules(std::string_view rules, std::span<const Series> series, std::size_t length,
                    std::span<Report> reports) {
    Columns columns{length};
    for (const Series& each : series) {
        columns.by_name.emplace(each.name, each.samples.data());
    }
    mu::Parser parser;
#ifdef EXACT
    parser.EnableOptimizer(false);
#endif
    parser.DefineNameChars("0123456789_.[]abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    parser.SetVarFactory(find_column, &columns);
    parser.DefineFun("not", +[](double a) -> double { return a == 0; });
    parser.DefineFun("floor", +[](double a) { return std::floor(a); });
    parser.DefineFun("if", +[](double a, double b, double c) { return a != 0 ? b : c; });
    parser.DefineFun(
        "clamp", +[](double a, double b, double c) { return std::min(std::max(a, b), c); });

    std::vector<double> values(length);
    for (Report& report : reports) {
        const std::string_view line = rules.substr(0, rules.find('\n'));
        rules.remove_prefix(line.size() + 1);
        if (line.empty() || line[0] == '#') {
            report = {};
            continue;
        }
        const std::size_t assign = line.find(" = ");
        const std::size_t hold = std::min(line.find(" for "), line.size());
        std::string formula(line.substr(assign + 3, hold - assign - 3));
        replace_all(formula, " and ", "&&");
        replace_all(formula, " or ", "||");
        replace_all(formula, "not (", "not(");
        parser.SetExpr(formula);
        parser.Eval(values.data(), static_cast<int>(length));
        if (line.starts_with("alert")) {
            report = summarize_alert(
                values, hold < line.size() ? std::stoul(std::string(line.substr(hold + 5))) : 1);
            continue;
        }
        report = summarize_record(values);
        const std::string name(line.substr(7, assign - 7));
        if (std::ranges::none_of(formula, [](char c) { return c >= 'a' && c <= 'z'; })) {
            parser.DefineConst(name, values[0]);
        } else {
            columns.by_name.emplace(name, columns.owned.emplace_back(values).data());
        }
    }
}
