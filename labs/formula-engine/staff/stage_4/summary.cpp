// Stage 4 has the final evaluator, and still the starter's summaries.
#include "summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

Report summarize_record(std::span<const double> values) {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    for (const double value : values) {
        if (!std::isnan(value)) {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
        }
    }
    // Adding zero turns -0 into +0, and changes nothing else.
    return {.kind = Kind::record, .lowest = lowest + 0.0, .highest = highest + 0.0};
}

Report summarize_alert(std::span<const double> conditions, std::uint32_t hold) {
    Report report{.kind = Kind::alert};
    std::uint32_t held = 0;
    for (std::uint32_t sample = 0; sample < conditions.size(); ++sample) {
        held = conditions[sample] != 0 ? held + 1 : 0;
        if (held == hold) {
            if (report.incidents == 0) {
                report.first = sample;
            }
            ++report.incidents;
        }
        if (held >= hold) {
            ++report.firing;
        }
    }
    return report;
}
