// A formula as a flat list of steps, each of which runs over one tile of samples at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// A rule's intermediate results then stay in the L1 cache.
inline constexpr std::size_t tile_size = 256;

// A condition is stored as the number 1 or 0.
enum class Operation : std::uint8_t {
    // One of the first four can share a loop with one of the first eight that takes its result.
    add,
    subtract,
    multiply,
    divide,
    greater,
    max,
    min,
    abs,
    less,
    less_or_equal,
    equal,
    not_equal,
    negate,
    sqrt,
    floor,
    // With a condition first, these two give the second operand's bits or none. OR joins them.
    where,
    unless,
    join,
};

// Sixteen bytes, so that it is passed and returned in two registers.
struct Operand {
    enum class Source : std::uint8_t { constant, column, step };

    union {
        double value = 0;
        const double* column;
    };
    std::uint32_t index = 0;  // a column's lag, or a step's place in the program
    Source source = Source::constant;
    bool is_condition = false;
};

class Program {
public:
    void clear() { steps_.clear(); }
    // Adds a step and returns its result, which is worked out at once if no operand varies.
    Operand add(Operation operation, Operand left, Operand right = {});
    // Writes the values of `result`, which is the last step's if there are steps.
    void run(const Operand& result, std::span<double> values);

private:
    using Kernel = void (*)(const double*, const double*, const double*, double*, std::size_t);
    struct alignas(64) Tile : std::array<double, tile_size> {};

    struct Step {
        Kernel kernel;
        std::array<Operand, 3> operands;  // the third is for a second operation in the same loop
        int fusable_as;                   // its first operation's row among those loops, or -1
    };

    const double* fetch(const Operand& operand, std::size_t first, std::size_t count, Tile& spare);

    std::vector<Step> steps_;
    std::vector<Tile> results_;
};
