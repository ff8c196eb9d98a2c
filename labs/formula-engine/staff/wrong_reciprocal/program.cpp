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
template <Operation operation, bool left_varies, bool right_varies>
void kernel(const double* __restrict left, const double* __restrict right, double* __restrict out,
            std::size_t count) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = apply<operation>(left[left_varies ? i : 0], right[right_varies ? i : 0]);
    }
}

template <std::size_t... index>
constexpr auto make_kernels(std::index_sequence<index...>) {
    return std::array{kernel<Operation(index / 4), (index & 2) != 0, (index & 1) != 0>...};
}

constexpr auto kernels = make_kernels(std::make_index_sequence<4 * int(Operation::join) + 4>());

}  // namespace

Operand Program::add(Operation operation, Operand left, Operand right) {
    const bool left_varies = left.source != Source::constant;
    const bool right_varies = right.source != Source::constant;
    if (operation == Operation::divide && left_varies && !right_varies) {
        operation = Operation::multiply;
        right.value = 1 / right.value;
    }
    const Kernel chosen = kernels[4 * int(operation) + 2 * left_varies + right_varies];
    if (!left_varies && !right_varies) {
        const double a = left.value;
        const double b = right.value;
        double folded;
        chosen(&a, &b, &folded, 1);
        return {{folded}};
    }
    // Copying a whole Step from the stack would stall: its parts are still in the store buffer.
    Step& step = steps_.emplace_back();
    step.kernel = chosen;
    step.left = left;
    step.right = right;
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
    Tile left;
    Tile right;
    for (std::size_t first = 0; first < values.size(); first += tile_size) {
        const std::size_t count = std::min(tile_size, values.size() - first);
        for (std::size_t index = 0; const Step& step : steps_) {
            double* const out = &step == &steps_.back() ? &values[first] : results_[index++].data();
            step.kernel(fetch(step.left, first, count, left),
                        fetch(step.right, first, count, right), out, count);
        }
    }
}
