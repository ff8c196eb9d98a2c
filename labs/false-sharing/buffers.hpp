#pragma once

#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Request {
    std::uint32_t worker : 1;
    std::uint32_t bytes : 31;
};

inline std::string to_text(const Request& request) {
    return "(" + std::to_string(request.worker) + "," + std::to_string(request.bytes) + ")";
}

inline std::string to_text(const Traffic& traffic) {
    return "{" + std::to_string(traffic.bytes) + "," + std::to_string(traffic.largest) + "}";
}

struct Buffers : perflab::BufferSet {
    Input<Request> first{this, "thread 0 counts"};
    Input<Request> second{this, "thread 1 counts"};
    Output<Traffic> collected{this, "collected"};  // all collections together, by worker
};
