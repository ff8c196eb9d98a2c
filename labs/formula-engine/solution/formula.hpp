// A parsed formula, as a tree.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "environment.hpp"

enum class UnaryOperator { negate, logical_not };

enum class BinaryOperator {
    add,
    subtract,
    multiply,
    divide,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    equal,
    not_equal,
    logical_and,
    logical_or,
};

class Formula {
public:
    virtual ~Formula() = default;
    virtual double evaluate(std::size_t sample) const = 0;
};

using FormulaPtr = std::unique_ptr<Formula>;

// The parser has checked all names and types before it calls one of these.
FormulaPtr make_constant(double value);
FormulaPtr make_variable(const Environment& environment, const std::string& name, std::size_t lag);
FormulaPtr make_unary(UnaryOperator op, FormulaPtr operand);
FormulaPtr make_binary(BinaryOperator op, FormulaPtr left, FormulaPtr right);
FormulaPtr make_call(const std::string& function, std::vector<FormulaPtr> arguments);

// The formula's value at each of the first `length` samples.
std::vector<double> evaluate_all(const Formula& formula, std::size_t length);
