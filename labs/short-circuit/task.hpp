#pragma once

#include <cstdint>
#include <span>

// A table of hotel offers, stored by column: offer i is element i of each. The columns have the
// same length, from zero to a billion, and an element may hold any value of its type.
struct Offers {
    std::span<const std::uint8_t> rooms_left;
    std::span<const std::uint16_t> price;
    std::span<const std::uint16_t> metres_to_beach;
    std::span<const std::uint8_t> pools;
};

struct Wishes {
    std::uint16_t budget;
    std::uint16_t longest_walk;
};

// Counts the offers that have a room left, cost at most `budget`, and have somewhere to swim:
// a beach at most `longest_walk` away, or at least one pool.
std::uint32_t count_matches(Offers offers, Wishes wishes);
