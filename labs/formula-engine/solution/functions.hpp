// The built-in functions.
#pragma once

#include <functional>
#include <string>
#include <vector>

// A condition is stored as the number 1 or 0.
enum class Type { number, condition };

// Every function gives a number.
struct Function {
    std::vector<Type> parameters;
    std::function<double(const std::vector<double>&)> apply;
};

// Throws a RuleError if there is none of that name.
const Function& function_named(const std::string& name);
