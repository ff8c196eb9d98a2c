// Stage 3: a node evaluates a batch of samples in one call, in a loop that the compiler vectorises.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "formula.hpp"

inline constexpr std::size_t batch_size = 512;

struct Constant : Formula {
    explicit Constant(double number) : value(number) {}
    std::vector<double> evaluate(std::size_t /*first*/, std::size_t count) const override {
        return std::vector<double>(count, value);
    }

    double value;
};

struct Variable : Formula {
    Variable(std::span<const double> column, std::size_t back) : samples(column), lag(back) {}
    std::vector<double> evaluate(std::size_t first, std::size_t count) const override {
        std::vector<double> values(count);
        for (std::size_t i = 0; i < count; ++i) {
            values[i] = samples[first + i < lag ? 0 : first + i - lag];
        }
        return values;
    }

    std::span<const double> samples;
    std::size_t lag;
};

template <class Operation, std::size_t arity>
struct Node : Formula {
    std::vector<double> evaluate(std::size_t first, std::size_t count) const override {
        const auto combine = [&](std::vector<double> values, const auto&... others) {
            for (std::size_t i = 0; i < count; ++i) {
                values[i] = Operation()(values[i], others[i]...);
            }
            return values;
        };
        const auto apply = [&](const auto&... each) {
            return combine(each->evaluate(first, count)...);
        };
        return std::apply(apply, operands);
    }

    std::array<FormulaPtr, arity> operands;
};

template <class Operation, class... Operands>
FormulaPtr make_node(Operation operation, Operands&... operands) {
    if ((dynamic_cast<const Constant*>(operands.get()) && ...)) {
        return make_constant(operation(operands->evaluate(0, 1)[0]...));
    }
    auto node = std::make_unique<Node<Operation, sizeof...(Operands)>>();
    node->operands = {std::move(operands)...};
    return node;
}

inline void evaluate_into(const Formula& formula, std::span<double> values) {
    for (std::size_t first = 0; first < values.size(); first += batch_size) {
        const std::size_t count = std::min(batch_size, values.size() - first);
        std::ranges::copy(formula.evaluate(first, count), &values[first]);
    }
}
