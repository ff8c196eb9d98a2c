// A recursive-descent parser, with one function for each level of the grammar in README.md.
#include "parser.hpp"

#include <map>
#include <utility>
#include <vector>

#include "functions.hpp"
#include "lexer.hpp"

namespace {

using OperatorTable = std::map<std::string, BinaryOperator>;

const OperatorTable disjunctions = {{"or", BinaryOperator::logical_or}};
const OperatorTable conjunctions = {{"and", BinaryOperator::logical_and}};
const OperatorTable comparisons = {
    {"<", BinaryOperator::less},    {"<=", BinaryOperator::less_or_equal},
    {">", BinaryOperator::greater}, {">=", BinaryOperator::greater_or_equal},
    {"==", BinaryOperator::equal},  {"!=", BinaryOperator::not_equal},
};
const OperatorTable sums = {{"+", BinaryOperator::add}, {"-", BinaryOperator::subtract}};
const OperatorTable products = {{"*", BinaryOperator::multiply}, {"/", BinaryOperator::divide}};

struct Typed {
    Type type;
    FormulaPtr formula;
};

FormulaPtr require(Type wanted, Typed found) {
    if (found.type != wanted) {
        throw RuleError(wanted == Type::number ? "expected a number" : "expected a condition");
    }
    return std::move(found.formula);
}

class Parser {
public:
    Parser(std::vector<Token> tokens, const Environment& environment)
        : tokens_(std::move(tokens)), environment_(environment) {}

    std::optional<Rule> parse_line() {
        if (peek().kind == TokenKind::end) {
            return std::nullopt;
        }
        Rule rule = accept("record") ? parse_record() : parse_alert();
        expect(TokenKind::end);
        return rule;
    }

private:
    Rule parse_record() {
        const std::string name = expect(TokenKind::name).text;
        if (environment_.contains(name)) {
            throw RuleError(name + " is already defined");
        }
        expect("=");
        return {Kind::record, name, require(Type::number, parse_formula())};
    }

    Rule parse_alert() {
        expect("alert");
        const std::string name = expect(TokenKind::name).text;
        expect("=");
        Rule rule{Kind::alert, name, require(Type::condition, parse_formula())};
        if (accept("for")) {
            rule.hold = parse_count();
        }
        return rule;
    }

    Typed parse_formula() {
        return parse_chain(disjunctions, Type::condition, &Parser::parse_conjunction);
    }

    Typed parse_conjunction() {
        return parse_chain(conjunctions, Type::condition, &Parser::parse_negation);
    }

    Typed parse_negation() {
        if (!accept("not")) {
            return parse_comparison();
        }
        FormulaPtr operand = require(Type::condition, parse_negation());
        return {Type::condition, make_unary(UnaryOperator::logical_not, std::move(operand))};
    }

    Typed parse_comparison() {
        Typed left = parse_sum();
        const std::optional<BinaryOperator> op = accept(comparisons);
        if (!op) {
            return left;
        }
        FormulaPtr right = require(Type::number, parse_sum());
        return {Type::condition,
                make_binary(*op, require(Type::number, std::move(left)), std::move(right))};
    }

    Typed parse_sum() { return parse_chain(sums, Type::number, &Parser::parse_product); }

    Typed parse_product() { return parse_chain(products, Type::number, &Parser::parse_signed); }

    // Operators that group from left to right, and give the type that they take.
    Typed parse_chain(const OperatorTable& operators, Type type, Typed (Parser::*parse_operand)()) {
        Typed left = (this->*parse_operand)();
        while (const std::optional<BinaryOperator> op = accept(operators)) {
            FormulaPtr right = require(type, (this->*parse_operand)());
            left = {type, make_binary(*op, require(type, std::move(left)), std::move(right))};
        }
        return left;
    }

    Typed parse_signed() {
        if (!accept("-")) {
            return parse_primary();
        }
        FormulaPtr operand = require(Type::number, parse_signed());
        return {Type::number, make_unary(UnaryOperator::negate, std::move(operand))};
    }

    Typed parse_primary() {
        if (accept("(")) {
            Typed inner = parse_formula();
            expect(")");
            return inner;
        }
        if (peek().kind == TokenKind::number) {
            return {Type::number, make_constant(std::stod(advance().text))};
        }
        const std::string name = expect(TokenKind::name).text;
        return {Type::number, accept("(") ? parse_call(name) : parse_variable(name)};
    }

    FormulaPtr parse_call(const std::string& name) {
        std::vector<FormulaPtr> arguments;
        for (const Type parameter : function_named(name).parameters) {
            if (!arguments.empty()) {
                expect(",");
            }
            arguments.push_back(require(parameter, parse_formula()));
        }
        expect(")");
        return make_call(name, std::move(arguments));
    }

    FormulaPtr parse_variable(const std::string& name) {
        if (!environment_.contains(name)) {
            throw RuleError("there is no series called " + name);
        }
        std::size_t lag = 0;
        if (accept("[")) {
            lag = parse_count();
            expect("]");
        }
        return make_variable(environment_, name, lag);
    }

    std::uint32_t parse_count() {
        const std::string text = expect(TokenKind::number).text;
        const unsigned long long count = std::stoull(text);
        if (text.find('.') != std::string::npos || count < 1 || count > max_count) {
            throw RuleError(text + " is not a valid count");
        }
        return static_cast<std::uint32_t>(count);
    }

    const Token& peek() const { return tokens_[position_]; }

    Token advance() { return tokens_[position_++]; }

    bool accept(const std::string& text) {
        if (peek().text != text) {
            return false;
        }
        advance();
        return true;
    }

    std::optional<BinaryOperator> accept(const OperatorTable& operators) {
        const auto found = operators.find(peek().text);
        if (found == operators.end()) {
            return std::nullopt;
        }
        advance();
        return found->second;
    }

    void expect(const std::string& text) {
        if (!accept(text)) {
            throw RuleError("expected " + text);
        }
    }

    Token expect(TokenKind kind) {
        if (peek().kind != kind) {
            throw RuleError("did not expect \"" + peek().text + "\"");
        }
        return advance();
    }

    std::vector<Token> tokens_;
    const Environment& environment_;
    std::size_t position_ = 0;
};

}  // namespace

std::optional<Rule> parse_rule(const std::string& line, const Environment& environment) {
    return Parser(tokenize(line), environment).parse_line();
}
