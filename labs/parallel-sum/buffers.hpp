#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

// How the two calls of one report are arranged.
enum class Turns : std::uint8_t {
    together,
    in_step,  // together, and neither begins until both calls of the report before have returned
    thread_0_first,
    thread_1_first,
};

inline std::string to_text(Turns turns) {
    if (turns == Turns::together || turns == Turns::in_step) {
        return "together";
    }
    return turns == Turns::thread_0_first ? "0 first" : "1 first";
}

// The orders of one report. Each share follows the thread's share of the report before.
struct Batch {
    std::array<std::uint32_t, thread_count> shares;  // their lengths
    Turns turns;
};

inline std::string to_text(const Batch& batch) {
    return "(" + std::to_string(batch.shares[0]) + "+" + std::to_string(batch.shares[1]) + " " +
           to_text(batch.turns) + ")";
}

inline std::string to_text(const Order& order) {
    return std::to_string(order.quantity) + "@" + std::to_string(order.price) + "p";
}

struct Buffers : perflab::BufferSet {
    Input<Order> first{this, "thread 0's orders"};
    Input<Order> second{this, "thread 1's orders"};
    // These have one element for each report.
    Input<Batch> batches{this, "shares and calls"};
    Output<std::uint8_t> returned{this, "summaries returned"};
    Output<Summary> summaries{this, "summary"};
};
