// Wrong: multiplying by a reciprocal rounds twice, and so is not the same as dividing.
#include "program.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace {

using Source = Operand::Source;

template <Operation operation>
double apply(double a, double b) {
    switch (operation) {
        case Operation::add:
            return a + b;
        case Operation::subtract:
            return a - b;
        case Operation::multiply:
            return a * b;
        case Operation::divide:
            return a / b;
        case Operation::greater:
            return a > b ? 1.0 : 0.0;
        case Operation::less:
            return a < b ? 1.0 : 0.0;
        case Operation::less_or_equal:
            return a <= b ? 1.0 : 0.0;
        case Operation::equal:
            return a == b ? 1.0 : 0.0;
        case Operation::not_equal:
            return a != b ? 1.0 : 0.0;
        case Operation::min:
            return b < a ? b : a;
        case Operation::max:
            return a < b ? b : a;
        case Operation::negate:
            return -a;
        case Operation::abs:
            return std::fabs(a);
        case Operation::sqrt:
            return std::sqrt(a);
        case Operation::floor:
            return std::floor(a);
        case Operation::where:
            return a != 0 ? b : 0.0;
        case Operation::unless:
            return a == 0 ? b : 0.0;
        case Operation::join:
            break;
    }
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(a) | std::bit_cast<std::uint64_t>(b));
}

// A constant is read once and stays in a register.
template <Operation operation, bool a_varies, bool b_varies>
void kernel(const double* __restrict a, const double* __restrict b, const double* /*c*/,
            double* __restrict out, std::size_t count) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = apply<operation>(a[a_varies ? i : 0], b[b_varies ? i : 0]);
    }
}

// Two operations in one loop save a store and a load, which cost more than the arithmetic.
template <Operation inner, bool b_varies, Operation outer, bool c_varies>
void fused_kernel(const double* __restrict a, const double* __restrict b,
                  const double* __restrict c, double* __restrict out, std::size_t count) {
#pragma GCC unroll 2
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = apply<outer>(apply<inner>(a[i], b[b_varies ? i : 0]), c[c_varies ? i : 0]);
    }
}

constexpr auto kernels = []<std::size_t... n>(std::index_sequence<n...>) {
    return std::array{kernel<Operation(n / 4), (n & 2) != 0, (n & 1) != 0>...};
}(std::make_index_sequence<4 * int(Operation::join) + 4>());

constexpr auto fused_kernels = []<std::size_t... n>(std::index_sequence<n...>) {
    return std::array{
        fused_kernel<Operation(n / 32), (n & 16) != 0, Operation(n / 2 % 8), (n & 1) != 0>...};
}(std::make_index_sequence<128>());

}  // namespace

Operand Program::add(Operation operation, Operand left, Operand right) {
    const auto is_latest = [&](Operand operand) {
        return operand.source == Source::step && operand.index + 1 == steps_.size();
    };
    if (operation == Operation::divide && right.source == Source::constant) {
        operation = Operation::multiply;
        right.value = 1 / right.value;
    }
    const bool commutes = operation == Operation::add || operation == Operation::multiply;
    if (commutes && (left.source == Source::constant || is_latest(right))) {
        std::swap(left, right);
    }
    const bool left_varies = left.source != Source::constant;
    const bool right_varies = right.source != Source::constant;
    if (is_latest(left) && steps_.back().fusable_as >= 0 && operation <= Operation::abs) {
        Step& step = steps_.back();
        step.kernel = fused_kernels[16 * std::exchange(step.fusable_as, -1) + 2 * int(operation) +
                                    right_varies];
        step.operands[2] = right;
        return left;
    }
    const Kernel chosen = kernels[4 * int(operation) + 2 * left_varies + right_varies];
    if (!left_varies && !right_varies) {
        const double a = left.value;
        const double b = right.value;
        double folded;
        chosen(&a, &b, nullptr, &folded, 1);
        return {{folded}};
    }
    // Copying a whole Step from the stack would stall: its parts are still in the store buffer.
    Step& step = steps_.emplace_back();
    step.kernel = chosen;
    step.operands[0] = left;
    step.operands[1] = right;
    step.fusable_as =
        left_varies && operation <= Operation::divide ? 2 * int(operation) + right_varies : -1;
    return {{}, static_cast<std::uint32_t>(steps_.size() - 1), Source::step};
}

// A column is used where it lies, unless its lag reaches back past the first sample.
inline const double* Program::fetch(const Operand& operand, std::size_t first, std::size_t count,
                                    Tile& spare) {
    if (operand.source != Source::column) {
        return operand.source == Source::step ? results_[operand.index].data() : &operand.value;
    }
    if (first >= operand.index) {
        return operand.column + (first - operand.index);
    }
    const std::size_t repeated = std::min(operand.index - first, count);
    std::fill_n(spare.begin(), repeated, operand.column[0]);
    std::copy_n(operand.column, count - repeated, spare.begin() + repeated);
    return spare.data();
}

void Program::run(const Operand& result, std::span<double> values) {
    if (result.source == Source::constant) {
        std::ranges::fill(values, result.value);
        return;
    }
    if (result.source == Source::column) {
        add(Operation::min, result, result);  // a copy
    }
    results_.resize(std::max(results_.size(), steps_.size()));
    std::array<Tile, 3> spares;
    for (std::size_t first = 0; first < values.size(); first += tile_size) {
        const std::size_t count = std::min(tile_size, values.size() - first);
        for (std::size_t index = 0; const Step& step : steps_) {
            double* const out = &step == &steps_.back() ? &values[first] : results_[index++].data();
            const auto input = [&](int n) {
                return fetch(step.operands[n], first, count, spares[n]);
            };
            step.kernel(input(0), input(1), input(2), out, count);
        }
    }
}
