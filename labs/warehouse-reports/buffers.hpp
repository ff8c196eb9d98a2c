#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

inline std::string to_text(const Product& product) {
    return "(stock " + std::to_string(product.stock) + " level " +
           std::to_string(product.reorder_level) + ")";
}

inline std::string to_text(const Request& request) {
    constexpr std::array names{"turnover",    "best_line", "backlog", "reorder", "picked",
                               "busy_aisles", "packing",   "quote",   "on_hand", "repeats"};
    return std::string("(") + names.at(static_cast<std::size_t>(request.report)) + " " +
           std::to_string(request.first) + "+" + std::to_string(request.count) + " setting " +
           std::to_string(request.setting) + ")";
}

struct Buffers : perflab::BufferSet {
    Setup<Product> products{this, "products"};
    Setup<Order> orders{this, "orders"};
    Setup<Bin> bins{this, "bins"};
    Setup<std::uint32_t> prices{this, "prices"};
    Setup<std::uint16_t> sales{this, "sales"};
    Setup<std::uint32_t> limits{this, "product lines and serial limit"};
    Input<Request> requests{this, "requests"};
    Input<Scan> scans{this, "scans"};
    Output<std::uint64_t> answers{this, "answers"};
};
