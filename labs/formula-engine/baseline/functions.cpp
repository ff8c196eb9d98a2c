#include "functions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "lexer.hpp"

namespace {

using Arguments = std::vector<double>;

double absolute(const Arguments& x) { return std::fabs(x[0]); }

double square_root(const Arguments& x) { return std::sqrt(x[0]); }

double round_down(const Arguments& x) { return std::floor(x[0]); }

double smaller(const Arguments& x) { return std::min(x[0], x[1]); }

double larger(const Arguments& x) { return std::max(x[0], x[1]); }

// Not std::clamp, which needs its bounds to be in order.
double clamped(const Arguments& x) { return std::min(std::max(x[0], x[1]), x[2]); }

double choose(const Arguments& x) { return x[0] != 0 ? x[1] : x[2]; }

const std::map<std::string, Function> functions = {
    {"abs", {{Type::number}, absolute}},
    {"sqrt", {{Type::number}, square_root}},
    {"floor", {{Type::number}, round_down}},
    {"min", {{Type::number, Type::number}, smaller}},
    {"max", {{Type::number, Type::number}, larger}},
    {"clamp", {{Type::number, Type::number, Type::number}, clamped}},
    {"if", {{Type::condition, Type::number, Type::number}, choose}},
};

}  // namespace

const Function& function_named(const std::string& name) {
    const auto found = functions.find(name);
    if (found == functions.end()) {
        throw RuleError("there is no function called " + name);
    }
    return found->second;
}
