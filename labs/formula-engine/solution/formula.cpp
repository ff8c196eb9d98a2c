#include "formula.hpp"

#include <stdexcept>
#include <utility>

#include "functions.hpp"

namespace {

class Constant : public Formula {
public:
    explicit Constant(double value) : value_(value) {}

    double evaluate(std::size_t /*sample*/) const override { return value_; }

private:
    double value_;
};

class Variable : public Formula {
public:
    Variable(const Environment& environment, std::string name, std::size_t lag)
        : environment_(environment), name_(std::move(name)), lag_(lag) {}

    double evaluate(std::size_t sample) const override {
        return environment_.samples_of(name_)[sample < lag_ ? 0 : sample - lag_];
    }

private:
    const Environment& environment_;
    std::string name_;
    std::size_t lag_;
};

class Unary : public Formula {
public:
    Unary(UnaryOperator op, FormulaPtr operand) : op_(op), operand_(std::move(operand)) {}

    double evaluate(std::size_t sample) const override {
        const double value = operand_->evaluate(sample);
        return op_ == UnaryOperator::negate ? -value : value == 0;
    }

private:
    UnaryOperator op_;
    FormulaPtr operand_;
};

class Binary : public Formula {
public:
    Binary(BinaryOperator op, FormulaPtr left, FormulaPtr right)
        : op_(op), left_(std::move(left)), right_(std::move(right)) {}

    double evaluate(std::size_t sample) const override {
        const double left = left_->evaluate(sample);
        switch (op_) {
            case BinaryOperator::add:
                return left + right_->evaluate(sample);
            case BinaryOperator::subtract:
                return left - right_->evaluate(sample);
            case BinaryOperator::multiply:
                return left * right_->evaluate(sample);
            case BinaryOperator::divide:
                return left / right_->evaluate(sample);
            case BinaryOperator::less:
                return left < right_->evaluate(sample);
            case BinaryOperator::less_or_equal:
                return left <= right_->evaluate(sample);
            case BinaryOperator::greater:
                return left > right_->evaluate(sample);
            case BinaryOperator::greater_or_equal:
                return left >= right_->evaluate(sample);
            case BinaryOperator::equal:
                return left == right_->evaluate(sample);
            case BinaryOperator::not_equal:
                return left != right_->evaluate(sample);
            case BinaryOperator::logical_and:
                return left != 0 && right_->evaluate(sample) != 0;
            case BinaryOperator::logical_or:
                return left != 0 || right_->evaluate(sample) != 0;
        }
        throw std::logic_error("unknown operator");
    }

private:
    BinaryOperator op_;
    FormulaPtr left_;
    FormulaPtr right_;
};

class Call : public Formula {
public:
    Call(const Function& function, std::vector<FormulaPtr> arguments)
        : function_(function), arguments_(std::move(arguments)) {}

    double evaluate(std::size_t sample) const override {
        std::vector<double> values;
        for (const FormulaPtr& argument : arguments_) {
            values.push_back(argument->evaluate(sample));
        }
        return function_.apply(values);
    }

private:
    const Function& function_;
    std::vector<FormulaPtr> arguments_;
};

}  // namespace

FormulaPtr make_constant(double value) { return std::make_unique<Constant>(value); }

FormulaPtr make_variable(const Environment& environment, const std::string& name, std::size_t lag) {
    return std::make_unique<Variable>(environment, name, lag);
}

FormulaPtr make_unary(UnaryOperator op, FormulaPtr operand) {
    return std::make_unique<Unary>(op, std::move(operand));
}

FormulaPtr make_binary(BinaryOperator op, FormulaPtr left, FormulaPtr right) {
    return std::make_unique<Binary>(op, std::move(left), std::move(right));
}

FormulaPtr make_call(const std::string& function, std::vector<FormulaPtr> arguments) {
    return std::make_unique<Call>(function_named(function), std::move(arguments));
}

std::vector<double> evaluate_all(const Formula& formula, std::size_t length) {
    std::vector<double> values;
    for (std::size_t sample = 0; sample < length; ++sample) {
        values.push_back(formula.evaluate(sample));
    }
    return values;
}
