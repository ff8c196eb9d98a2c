#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Request {
    enum Kind : std::uint32_t { look_up, deal_slots, begin_planted } kind;
    std::size_t count;
    std::array<std::uint8_t, max_indices_per_call> indices;
};

inline std::string to_text(const Request& /*unused*/) { return "request"; }

// Stage 1 asks about the slots in this order, which no stride prefetcher follows.
inline std::uint8_t dealt_slot(std::size_t turn) { return (turn * turn + turn) / 2; }

struct Buffers : perflab::BufferSet {
    Shared<std::uint8_t> probe{this, "probe"};
    Shared<Request> request{this, "request"};
    Output<std::uint8_t> cached{this, "cached"};
    Output<std::uint8_t> public_bytes{this, "public bytes"};
    Output<std::uint8_t> planted_bytes{this, "planted bytes"};
};
