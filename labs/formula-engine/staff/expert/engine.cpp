#include <memory>
#include <memory_resource>
#include <vector>

#include "compiler.hpp"
#include "summary.hpp"
#include "task.hpp"

namespace {

Operand column(std::span<const double> samples) {
    return {{.column = samples.data()}, 0, Operand::Source::column};
}

}  // namespace

void evaluate_rules(std::string_view rules, std::span<const Series> series, std::size_t length,
                    std::span<Report> reports) {
    // Records come from one block that is kept between calls, so their pages fault only once.
    constexpr std::size_t block_bytes = 8 << 20;
    static const auto block = std::make_unique_for_overwrite<std::byte[]>(block_bytes);
    std::pmr::monotonic_buffer_resource arena(block.get(), block_bytes);
    const auto new_column = [&] {
        void* const memory = arena.allocate(length * sizeof(double), 64);
        return std::span(static_cast<double*>(memory), length);
    };

    Symbols symbols(series.size() + reports.size());
    for (const Series& each : series) {
        symbols.add(each.name, column(each.samples));
    }
    Program program;
    const std::span conditions = new_column();
    for (Report& report : reports) {
        const std::size_t line_length = rules.find('\n');
        const Rule rule =
            line_length > max_line_length ? Rule{} : compile_rule(rules, symbols, program);
        rules.remove_prefix(line_length + 1);
        report = {.kind = rule.kind};
        if (rule.kind == Kind::alert) {
            program.run(rule.result, conditions);
            report = summarize_alert(conditions, rule.hold);
        } else if (rule.kind == Kind::record && rule.result.source == Operand::Source::constant) {
            report = summarize_record({&rule.result.value, length > 0});
            symbols.add(rule.name, rule.result);
        } else if (rule.kind == Kind::record) {
            const std::span values = new_column();
            program.run(rule.result, values);
            report = summarize_record(values);
            symbols.add(rule.name, column(values));
        }
    }
}
