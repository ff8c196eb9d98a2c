// The nodes of the tree, which evaluate one sample at a time.
#pragma once

#include <array>
#include <span>
#include <tuple>

#include "formula.hpp"

struct Constant : Formula {
    explicit Constant(double number) : value(number) {}
    double evaluate(std::size_t /*sample*/) const override { return value; }

    double value;
};

struct Variable : Formula {
    Variable(std::span<const double> column, std::size_t back) : samples(column), lag(back) {}
    double evaluate(std::size_t sample) const override {
        return samples[sample < lag ? 0 : sample - lag];
    }

    std::span<const double> samples;
    std::size_t lag;
};

template <class Operation, std::size_t arity>
struct Node : Formula {
    double evaluate(std::size_t sample) const override {
        const auto apply = [&](const auto&... each) {
            return Operation()(each->evaluate(sample)...);
        };
        return std::apply(apply, operands);
    }

    std::array<FormulaPtr, arity> operands;
};

template <class Operation, class... Operands>
FormulaPtr make_node(Operation operation, Operands&... operands) {
    if ((dynamic_cast<const Constant*>(operands.get()) && ...)) {
        return make_constant(operation(operands->evaluate(0)...));
    }
    auto node = std::make_unique<Node<Operation, sizeof...(Operands)>>();
    node->operands = {std::move(operands)...};
    return node;
}

inline void evaluate_into(const Formula& formula, std::span<double> values) {
    for (std::size_t sample = 0; sample < values.size(); ++sample) {
        values[sample] = formula.evaluate(sample);
    }
}
