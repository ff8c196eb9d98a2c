#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

struct Product {
    std::uint32_t stock;  // this and reorder_level are below 2^30
    std::uint32_t reorder_level;
    std::array<char, 56> name;
    std::array<char, 192> description;
};

struct Order {
    std::uint32_t number;  // no two are the same
    std::uint32_t due;
    std::uint16_t customer;
    std::uint16_t quantity;
};

struct Location {
    std::uint16_t aisle;
    std::uint16_t shelf;
    std::uint16_t slot;

    bool operator==(const Location&) const = default;
};

struct Bin {
    Location location;  // no two are the same
    std::uint16_t units;
};

// The warehouse at the start of the day. It is valid only during open_warehouse().
struct Snapshot {
    std::span<const Product> products;
    std::span<const Order> orders;
    std::span<const Bin> bins;
    std::span<const std::uint32_t> prices;  // at least one
    // A row for each of at most 65,536 days, with a column for each product line.
    std::span<const std::uint16_t> sales;
    std::size_t product_lines;   // at least one
    std::uint32_t serial_limit;  // every serial number is below it. It is at most 2^26.
};

// One reading of a picker's barcode scanner.
struct Scan {
    std::uint32_t serial;
    Location location;
    std::uint16_t quantity;
};

enum class Report : std::uint32_t {
    turnover,     // these two read the days from `first`, `count` of them
    best_line,    //
    backlog,      // the `count` most urgent orders
    reorder,      // the products from `first`, `count` of them
    picked,       // all the rest: the scans from `first`, `count` of them
    busy_aisles,  //
    packing,      //
    quote,        //
    on_hand,      //
    repeats,      //
};
inline constexpr std::size_t report_count = 10;

// Whatever a request reads exists, but its `count` may be zero.
struct Request {
    Report report;
    std::uint32_t first;
    std::uint32_t count;
    std::uint32_t setting;  // below 65,536. For best_line, from 1 to product_lines.
};

class Warehouse {
public:
    virtual ~Warehouse() = default;

    // The rules of each report are at the top of your variant's starter.
    virtual std::uint64_t answer(const Request& request, std::span<const Scan> scans) = 0;
};

// This is not timed.
std::unique_ptr<Warehouse> open_warehouse(const Snapshot& snapshot);
