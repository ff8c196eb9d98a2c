// Precedence climbing, straight to steps. An error only clears a flag, so nothing is thrown.
#include "compiler.hpp"

#include "lexer.hpp"

namespace {

enum Level { none, disjunction, conjunction, comparison, sum, product, sign };

struct Infix {
    Level level;
    Operation operation;
    bool swapped = false;
};

// By token, from `or` on.
constexpr std::array<Infix, 12> infixes{{
    {disjunction, Operation::max},
    {conjunction, Operation::min},
    {comparison, Operation::less},
    {comparison, Operation::less_or_equal},
    {comparison, Operation::greater},
    {comparison, Operation::less_or_equal, true},
    {comparison, Operation::equal},
    {comparison, Operation::not_equal},
    {sum, Operation::add},
    {sum, Operation::subtract},
    {product, Operation::multiply},
    {product, Operation::divide},
}};

class Compiler {
public:
    Compiler(std::string_view text, const Symbols& symbols, Program& program)
        : lexer_(text), symbols_(symbols), program_(program) {
        lexer_.read(token_);
    }

    Rule line() {
        if (token_.kind == TokenKind::end) {
            return {.kind = Kind::blank};
        }
        const std::string_view word = name();
        const bool is_alert = word == "alert";
        Rule rule{.kind = is_alert ? Kind::alert : Kind::record, .name = name()};
        require(is_alert || (word == "record" && symbols_.find(rule.name) == nullptr));
        expect(TokenKind::assign);
        rule.result = typed(is_alert, disjunction);
        if (is_alert && accept(TokenKind::for_)) {
            rule.hold = count();
        }
        return valid_ && token_.kind == TokenKind::end ? rule : Rule{};
    }

private:
    // A formula whose operators all bind at least as tightly as `least`.
    Operand formula(Level least) {
        Operand left = prefixed();
        while (token_.kind >= TokenKind::or_) {
            const Infix infix = infixes[int(token_.kind) - int(TokenKind::or_)];
            if (infix.level < least) {
                break;
            }
            lexer_.read(token_);
            const bool takes_conditions = infix.level < comparison;
            require(left.is_condition == takes_conditions);
            const Operand right = typed(takes_conditions, Level(infix.level + 1));
            left = infix.swapped ? program_.add(infix.operation, right, left)
                                 : program_.add(infix.operation, left, right);
            left.is_condition = infix.level <= comparison;
        }
        return left;
    }

    Operand typed(bool is_condition, Level least) {
        const Operand found = formula(least);
        require(found.is_condition == is_condition);
        return found;
    }

    Operand prefixed() {
        const double value = token_.value;
        if (token_.kind == TokenKind::name) {
            const std::string_view word = name();
            return accept(TokenKind::open) ? call(word) : variable(word);
        }
        if (accept(TokenKind::integer) || accept(TokenKind::decimal)) {
            return {{value}};
        }
        if (accept(TokenKind::open)) {
            const Operand inner = formula(disjunction);
            expect(TokenKind::close);
            return inner;
        }
        if (accept(TokenKind::minus)) {
            return program_.add(Operation::negate, typed(false, sign));
        }
        if (accept(TokenKind::not_)) {
            Operand is_zero = program_.add(Operation::equal, typed(true, comparison));
            is_zero.is_condition = true;
            return is_zero;
        }
        valid_ = false;
        return {};
    }

    Operand argument(TokenKind then, bool is_condition = false) {
        const Operand operand = typed(is_condition, disjunction);
        expect(then);
        return operand;
    }

    Operand call(std::string_view function) {
        if (function == "min" || function == "max") {
            const Operand first = argument(TokenKind::comma);
            const Operation operation = function == "min" ? Operation::min : Operation::max;
            return program_.add(operation, first, argument(TokenKind::close));
        }
        if (function == "clamp") {
            const Operand first = argument(TokenKind::comma);
            const Operand raised = program_.add(Operation::max, first, argument(TokenKind::comma));
            return program_.add(Operation::min, raised, argument(TokenKind::close));
        }
        if (function == "if") {
            const Operand test = argument(TokenKind::comma, true);
            const Operand yes = program_.add(Operation::where, test, argument(TokenKind::comma));
            const Operand no = program_.add(Operation::unless, test, argument(TokenKind::close));
            return program_.add(Operation::join, yes, no);
        }
        require(function == "abs" || function == "sqrt" || function == "floor");
        const Operation operation = function == "abs"    ? Operation::abs
                                    : function == "sqrt" ? Operation::sqrt
                                                         : Operation::floor;
        return program_.add(operation, argument(TokenKind::close));
    }

    Operand variable(std::string_view word) {
        const Operand* const known = symbols_.find(word);
        require(known != nullptr);
        Operand operand = known != nullptr ? *known : Operand{};
        if (accept(TokenKind::open_bracket)) {
            operand.index = count();
            expect(TokenKind::close_bracket);
        }
        return operand;
    }

    std::uint32_t count() {
        const double value = token_.value;
        require(accept(TokenKind::integer) && value >= 1 && value <= max_count);
        return valid_ ? static_cast<std::uint32_t>(value) : 0;
    }

    std::string_view name() {
        const std::string_view word = token_.text;
        expect(TokenKind::name);
        return word;
    }

    bool accept(TokenKind kind) {
        if (token_.kind != kind) {
            return false;
        }
        lexer_.read(token_);
        return true;
    }

    void expect(TokenKind kind) { require(accept(kind)); }
    void require(bool holds) { valid_ &= holds; }

    Lexer lexer_;
    Token token_;
    const Symbols& symbols_;
    Program& program_;
    bool valid_ = true;
};

}  // namespace

Rule compile_rule(std::string_view text, const Symbols& symbols, Program& program) {
    program.clear();
    return Compiler(text, symbols, program).line();
}
