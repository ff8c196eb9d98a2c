#pragma once

#include <string>

#include "perflab/buffers.hpp"
#include "policies.hpp"

inline std::string to_text(const Design& /*unused*/) { return "design"; }

struct Buffers : perflab::BufferSet {
    Input<Design> designs{this, "designs"};
    Input<std::uint64_t> traffic_seed{this, "traffic"};
    Output<double> nanoseconds{this, "nanoseconds per iteration"};
};
