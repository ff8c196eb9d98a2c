// Stage 2: each operation is a node type of its own, and one whose operands are constant is folded.
#include "formula.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>

#include "nodes.hpp"

FormulaPtr make_constant(double value) { return std::make_unique<Constant>(value); }

FormulaPtr make_variable(const Environment& environment, const std::string& name, std::size_t lag) {
    return std::make_unique<Variable>(environment.samples_of(name), lag);
}

FormulaPtr make_unary(UnaryOperator op, FormulaPtr operand) {
    if (op == UnaryOperator::negate) {
        return make_node(std::negate(), operand);
    }
    return make_node([](double x) { return 1 - x; }, operand);
}

FormulaPtr make_binary(BinaryOperator op, FormulaPtr left, FormulaPtr right) {
    switch (op) {
        case BinaryOperator::add:
            return make_node(std::plus(), left, right);
        case BinaryOperator::subtract:
            return make_node(std::minus(), left, right);
        case BinaryOperator::multiply:
        case BinaryOperator::logical_and:
            return make_node(std::multiplies(), left, right);
        case BinaryOperator::divide:
            return make_node(std::divides(), left, right);
        case BinaryOperator::less:
            return make_node(std::less(), left, right);
        case BinaryOperator::less_or_equal:
            return make_node(std::less_equal(), left, right);
        case BinaryOperator::greater:
            return make_node(std::greater(), left, right);
        case BinaryOperator::greater_or_equal:
            return make_node(std::greater_equal(), left, right);
        case BinaryOperator::equal:
            return make_node(std::equal_to(), left, right);
        case BinaryOperator::not_equal:
            return make_node(std::not_equal_to(), left, right);
        case BinaryOperator::logical_or:
            return make_node([](double a, double b) { return std::max(a, b); }, left, right);
    }
    throw std::logic_error("unknown operator");
}

FormulaPtr make_call(const std::string& function, std::vector<FormulaPtr> x) {
    if (function == "abs") {
        return make_node([](double a) { return std::fabs(a); }, x[0]);
    }
    if (function == "sqrt") {
        return make_node([](double a) { return std::sqrt(a); }, x[0]);
    }
    if (function == "floor") {
        return make_node([](double a) { return std::floor(a); }, x[0]);
    }
    if (function == "min") {
        return make_node([](double a, double b) { return std::min(a, b); }, x[0], x[1]);
    }
    if (function == "max") {
        return make_node([](double a, double b) { return std::max(a, b); }, x[0], x[1]);
    }
    if (function == "clamp") {
        const auto clamp = [](double a, double b, double c) { return std::min(std::max(a, b), c); };
        return make_node(clamp, x[0], x[1], x[2]);
    }
    return make_node([](double a, double b, double c) { return a != 0 ? b : c; }, x[0], x[1], x[2]);
}

std::vector<double> evaluate_all(const Formula& formula, std::size_t length) {
    std::vector<double> values(length);
    evaluate_into(formula, values);
    return values;
}
