#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

inline constexpr std::size_t worker_count = 2;
inline constexpr std::size_t max_products = 100'000;
inline constexpr std::size_t banner_count = 4;

struct Views {
    std::uint32_t product;  // any number, but no two are the same
    std::uint32_t count;
};

// It is valid only during open_shop(). The first three have an element for each product.
struct Catalogue {
    std::span<const std::uint8_t> price_bands;
    std::span<const std::uint8_t> ratings;
    std::span<const std::uint8_t> stock;
    std::span<const std::uint32_t> on_sale;  // numbers, in rising order and without repeats
    std::span<const Views> views;            // in any order
};

// What the visitors sent in one second. Each query reads a part of it.
struct Visits {
    std::string_view text;  // of lower-case letters, digits and spaces
    std::span<const std::uint32_t> baskets;
};

enum class Kind : std::uint32_t {
    in_stock,    // these five read the products from `first`, `count` of them
    cheapest,    //
    best_rated,  //
    filter,      //
    bargains,    //
    popular,     // the views of the products from `first`: `count` of them, or as many as there are
    tokens,      // these three read the text from `first`, `count` characters of it
    numbers,     //
    mentions,    //
    sale_items,  // these two read the baskets from `first`, `count` of them
    banners,     //
};
inline constexpr std::size_t kind_count = 11;

// Whatever a query reads exists, but its `count` may be zero. It is at most max_products.
struct Query {
    Kind kind;
    std::uint32_t first;
    std::uint32_t count;
    std::uint32_t setting;  // below 256
};

class Shop {
public:
    virtual ~Shop() = default;

    // The rules of each query are at the top of your variant's starter. Each worker has a thread
    // of its own, so the two call this at the same time.
    virtual std::uint64_t answer(std::size_t worker, const Query& query, const Visits& visits) = 0;

    // Since the shop was opened. It is called only while no worker is in answer(), and the caller
    // orders it with the calls of answer() before and after.
    virtual std::array<std::uint64_t, banner_count> impressions() const = 0;
};

// This is not timed.
std::unique_ptr<Shop> open_shop(const Catalogue& catalogue);
