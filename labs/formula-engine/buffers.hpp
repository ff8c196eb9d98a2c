#pragma once

#include <string>
#include <vector>

#include "perflab/buffers.hpp"
#include "task.hpp"

inline std::string to_text(const Report& report) {
    switch (report.kind) {
        case Kind::record:
            return "record(" + perflab::show(report.lowest) + " to " +
                   perflab::show(report.highest) + ")";
        case Kind::alert:
            return "alert(firing " + perflab::show(report.firing) + ", incidents " +
                   perflab::show(report.incidents) + ", first " + perflab::show(report.first) + ")";
        case Kind::blank:
            return "blank";
        case Kind::invalid:
            return "invalid";
    }
    return "unwritten";
}

struct Buffers : perflab::BufferSet {
    Input<char> rules{this, "rules"};
    Input<char> names{this, "names"};  // each ends with '\n'
    Input<std::uint32_t> length{this, "length"};
    Input<double> samples{this, "samples"};  // one row per series
    Output<Report> reports{this, "reports"};
    std::vector<Series> series;

    void call() {
        series.clear();
        for (std::string_view rest(names.data(), names.size()); !rest.empty();) {
            const std::string_view name = rest.substr(0, rest.find('\n'));
            series.push_back({name, {samples.data() + series.size() * length[0], length[0]}});
            rest.remove_prefix(name.size() + 1);
        }
        evaluate_rules({rules.data(), rules.size()}, series, length[0], reports);
    }
};
