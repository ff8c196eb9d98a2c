// Checks floating-point answers, which differ with the order of their operations.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdio>

#include "perflab/workload.hpp"

namespace perflab {

// Rejects an element that is further than `allowed` from `exact`, or is not a number.
template <std::floating_point T, Role role>
void expect_near(const Buffer<T, role>& actual, std::size_t index, double exact, double allowed) {
    if (index >= actual.size()) {
        reject("The answer is too short");
    }
    const double found = actual[index];
    if (!(std::abs(found - exact) <= allowed)) {
        std::array<char, 96> reason{};
        std::snprintf(reason.data(), reason.size(), "It is %.9g, and should be within %.2g of %.9g",
                      found, allowed, exact);
        reject(actual, index, reason.data());
    }
}

}  // namespace perflab
