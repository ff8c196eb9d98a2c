#pragma once

#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Request {
    enum Kind : std::uint32_t { add, cancel, cost_up_to } kind;
    Order order;
};

inline std::string to_text(const Request& request) {
    const std::string price = std::to_string(request.order.price);
    switch (request.kind) {
        case Request::add:
            return "add(" + perflab::show(request.order) + ")";
        case Request::cancel:
            return "cancel(" + std::to_string(request.order.id) + "," + price + ")";
        default:
            return "cost_up_to(" + price + ")";
    }
}

struct Buffers : perflab::BufferSet {
    Setup<Order> overnight{this, "overnight"};
    Input<Request> requests{this, "requests"};
    Output<std::uint64_t> replies{this, "replies"};  // one for each request; 0 for an add
};
