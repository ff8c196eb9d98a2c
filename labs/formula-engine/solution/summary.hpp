// Turns a rule's values into its report.
#pragma once

#include <cstdint>
#include <span>

#include "task.hpp"

Report summarize_record(std::span<const double> values);

// The alert fires wherever its condition has held for `hold` samples in a row.
Report summarize_alert(std::span<const double> conditions, std::uint32_t hold);
