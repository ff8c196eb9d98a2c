#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Request {
    std::size_t machine;
    std::size_t count;
    std::array<std::uint32_t, max_offsets> offsets;
    double nanoseconds;  // the judge's reply
};

inline std::string to_text(const Request& /*unused*/) { return "request"; }

struct Buffers : perflab::BufferSet {
    Shared<Request> request{this, "request"};
    Output<CacheShape> shapes{this, "shapes"};
};
