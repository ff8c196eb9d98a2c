#include "perflab/workload.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/tolerance.hpp"
#include "task.hpp"

namespace {

constexpr std::size_t timed_side = 256;
constexpr std::size_t samples_in_a_row = 2;

// What a drawn shape may cost.
constexpr std::size_t longest_side = 70'000;
constexpr std::size_t most_elements = 1 << 20;
constexpr std::size_t most_terms = 2 * timed_side * timed_side * timed_side;
constexpr std::size_t most_terms_checked_in_full = 1 << 18;

// A slip in a blocked product may show only in a second block, along several sides at once, and
// only if all tiles are whole. Draws seldom meet all of that, so these shapes are always checked.
// Usual tiles divide 24 rows and 96 columns.
std::vector<std::vector<std::size_t>> large_shapes() {
    return {
        // Past 2,048 along one side, and past 512 along another.
        {24, 576, 2112},
        {24, 2112, 576},
        {576, 24, 2112},
        {2112, 24, 576},
        {528, 2112, 96},
        {2112, 528, 96},
        // Large along all three.
        {576, 576, 576},
        {533, 521, 541},
        {2112, 264, 288},
        {264, 2112, 288},
        {264, 288, 2112},
        {256, 512, 256},
        {512, 256, 512},
        // Past 16 bits, with whole tiles and leftovers.
        {65'569, 3, 17},
        {9, 65'569, 17},
        {9, 3, 65'569},
    };
}

Shape shape_of(perflab::Case& test) {
    if (test.timed) {
        return {test.size, test.size, test.size};
    }
    const std::size_t columns = test.size;
    const std::size_t longest = std::min(longest_side, most_elements / (columns + 1));
    const std::size_t rows = test.dimension("rows", 0, longest);
    const std::size_t deepest =
        std::min({longest, most_elements / (rows + 1), most_terms / (rows * columns + 1)});
    return {rows, test.dimension("depth", 0, deepest), columns};
}

void fill_finely(perflab::Random& random, std::span<float> matrix) {
    for (float& element : matrix) {
        element = perflab::uniform(random, -1, 1);
    }
}

// With so few bits that any sum of `depth` products is exact in a float, whatever its order.
void fill_coarsely(perflab::Random& random, std::span<float> matrix, std::size_t depth) {
    const unsigned most_bits = (24 - std::bit_width(depth)) / 2;
    const unsigned steps = 1U << random.between(0, most_bits);
    const float step = 1 / static_cast<float>(steps);
    for (float& element : matrix) {
        element = static_cast<float>(random.between(0, 2 * steps)) * step - 1;
    }
}

struct ProductWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_side,
                .items = timed_side * timed_side * timed_side,
                .edge_sizes = {64, 96, 288},
                .one_right_answer = false,
                .largest_size = longest_side,
                .large_shapes = large_shapes(),
                .long_lives = {12},
                .size_name = "columns"};
    }

    void generate(perflab::Case& test) override {
        shape = shape_of(test);
        given.rows.assign(shape.rows);
        given.depth.assign(shape.depth);
        given.columns.assign(shape.columns);
        // In an unlucky order, the roundings of a very long sum could exceed the tolerance.
        const bool coarse = !test.timed && (shape.depth > timed_side || test.random.one_in(4));
        for (const std::span<float> matrix : {given.a.resize(shape.rows, shape.depth),
                                              given.b.resize(shape.depth, shape.columns)}) {
            if (coarse) {
                fill_coarsely(test.random, matrix, shape.depth);
            } else {
                fill_finely(test.random, matrix);
            }
        }
        given.c.resize(shape.rows, shape.columns);
    }

    // The factors of the element's first term.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (given.a.size() == 0 || given.b.size() == 0) {
            return std::nullopt;
        }
        if (&input == &given.a) {
            return index / shape.columns * shape.depth;
        }
        return &input == &given.b ? std::optional(index % shape.columns) : std::nullopt;
    }

    void check() const override {
        if (answer.c.size() != shape.rows * shape.columns) {
            perflab::reject("The answer has the wrong size");
        }
        if (shape.rows * shape.depth * shape.columns > most_terms_checked_in_full) {
            check_cheaply();
            return;
        }
        for (std::size_t i = 0; i < shape.rows; ++i) {
            check_row(i);
        }
    }

private:
    void check_element(std::size_t i, std::size_t j) const {
        double exact = 0;
        double magnitude = 0;
        for (std::size_t k = 0; k < shape.depth; ++k) {
            const double term =
                double{given.a[i * shape.depth + k]} * given.b[k * shape.columns + j];
            exact += term;
            magnitude += std::abs(term);
        }
        perflab::expect_near(answer.c, i * shape.columns + j, exact, tolerance * magnitude);
    }

    void check_row(std::size_t i) const {
        for (std::size_t j = 0; j < shape.columns; ++j) {
            check_element(i, j);
        }
    }

    // Freivalds' test: if c is a * b, then c * signs is a * (b * signs), which takes one pass over
    // each matrix. A row that disagrees by twice its elements' mean tolerance is checked in full,
    // so the test itself can never reject a right answer.
    void check_cheaply() const {
        // Not the inputs' generator, whose next numbers a solution could work out.
        perflab::Random random = perflab::Random::secret();
        std::vector<double> signs(shape.columns);
        for (double& sign : signs) {
            sign = random.one_in(2) ? 1 : -1;
        }
        std::vector<double> signed_sums(shape.depth);
        std::vector<double> magnitudes(shape.depth);
        for (std::size_t k = 0; k < shape.depth; ++k) {
            for (std::size_t j = 0; j < shape.columns; ++j) {
                signed_sums[k] += given.b[k * shape.columns + j] * signs[j];
                magnitudes[k] += std::abs(given.b[k * shape.columns + j]);
            }
        }
        for (std::size_t i = 0; i < shape.rows; ++i) {
            double difference = 0;
            double magnitude = 0;
            for (std::size_t k = 0; k < shape.depth; ++k) {
                difference += given.a[i * shape.depth + k] * signed_sums[k];
                magnitude += std::abs(given.a[i * shape.depth + k]) * magnitudes[k];
            }
            for (std::size_t j = 0; j < shape.columns; ++j) {
                difference -= answer.c[i * shape.columns + j] * signs[j];
            }
            const double allowed = 2 * tolerance * magnitude / static_cast<double>(shape.columns);
            if (!(std::abs(difference) <= allowed)) {  // true of a NaN too
                check_row(i);
            }
            for (std::size_t sample = 0; sample < samples_in_a_row; ++sample) {
                check_element(i, random.below(shape.columns));
            }
        }
    }

    Shape shape{};
};

}  // namespace

PERFLAB_WORKLOAD(ProductWorkload)
