#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

inline std::string to_text(const Query& query) {
    constexpr std::array names{"in_stock", "cheapest",   "best_rated", "filter",
                               "bargains", "popular",    "tokens",     "numbers",
                               "mentions", "sale_items", "banners"};
    return std::string("(") + names.at(static_cast<std::size_t>(query.kind)) + " " +
           std::to_string(query.first) + "+" + std::to_string(query.count) + " setting " +
           std::to_string(query.setting) + ")";
}

struct Buffers : perflab::BufferSet {
    Setup<std::uint8_t> price_bands{this, "price bands"};
    Setup<std::uint8_t> ratings{this, "ratings"};
    Setup<std::uint8_t> stock{this, "stock"};
    Setup<std::uint32_t> on_sale{this, "on sale"};
    Setup<Views> views{this, "views"};
    Input<Query> queries{this, "queries of worker 0 and 1 in turn"};
    Input<char> text{this, "text"};
    Input<std::uint32_t> baskets{this, "baskets"};
    Output<std::uint64_t> answers{this, "answers"};
    Output<std::uint64_t> impressions{this, "impressions"};
};
