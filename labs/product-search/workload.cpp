#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "buffers.hpp"
#include "data.hpp"
#include "perflab/extras/draws.hpp"
#include "perflab/extras/two_cores.hpp"

namespace {

using perflab::draw_length;

constexpr std::size_t timed_views = 20'000;
constexpr std::size_t timed_text = 60'000;
constexpr std::size_t timed_baskets = 30'000;
constexpr std::uint32_t view_spacing = 7;

class ShopWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.workloads = {{"second", 1}},
                .small_sizes = 8,
                .largest_size = 60,
                .drawn_cases = 32,
                .large_shapes = {{max_products, 1}},
                .long_lives = {2},
                .long_calls = 40,
                .size_name = "steps"};
    }

    void setup(perflab::Case& test) override {
        perflab::Random& random = test.random;
        records_ =
            test.timed ? max_products : test.dimension("records", 0, 24'000 / (test.size + 1));
        for (auto* column : {&given.price_bands, &given.ratings, &given.stock}) {
            const std::span<std::uint8_t> values = column->resize(records_);
            test.timed || !random.one_in(3) ? random.fill(values)
                                            : perflab::fill_values(random, values);
        }
        for (std::uint8_t& units : given.stock) {
            units = random.one_in(2) ? units : 0;
        }
        // Checks also use numbers that need all 32 bits.
        lowest_number_ = test.timed || random.one_in(2) ? 0 : 0xfff0'0000;
        const std::size_t on_sale =
            test.timed ? timed_second.products_on_sale : draw_length(random, 0, 200);
        highest_number_ = lowest_number_;
        for (std::uint32_t& number : given.on_sale.resize(on_sale)) {
            number = highest_number_;
            highest_number_ += random.between(1, 15);
        }
        const std::span<Views> views = given.views.resize(test.timed ? timed_views : records_);
        for (std::uint32_t place = 0; Views& each : views) {
            each = {lowest_number_ + view_spacing * place++ + random.below(view_spacing),
                    random.below(test.timed ? 5000 : std::uint64_t{1} << 32)};
        }
        perflab::shuffle(random, views);
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        draw_text(test);
        for (std::uint32_t& number : given.baskets.resize(test.timed ? timed_baskets : records_)) {
            number = random.between(lowest_number_, highest_number_);
        }
        queries_.clear();
        test.timed ? draw_second(random) : draw_any_queries(test);
        given.queries.assign(queries_);
        given.answers.resize(queries_.size());
        given.impressions.resize(banner_count);
    }

    std::optional<std::string> unfit() override { return perflab::cores_do_not_compete(); }

private:
    void draw_text(perflab::Case& test) {
        perflab::Random& random = test.random;
        const std::size_t length = test.timed ? timed_text : std::min<std::size_t>(records_, 9000);
        const unsigned word_percent = test.timed ? timed_second.word_percent : random.below(101);
        const unsigned letters = test.timed ? 26 : random.between(1, 3);
        std::string text;
        while (text.size() < length) {
            const bool is_word = random.below(100) < word_percent;
            if (!test.timed && random.one_in(12)) {
                text += std::to_string(2'147'483'646 + std::uint64_t{random.below(4)});
            } else {
                for (unsigned left = random.between(test.timed ? 4 : 0, test.timed ? 8 : 12);
                     left > 0; --left) {
                    const bool is_letter = is_word != (!test.timed && random.one_in(12));
                    text += static_cast<char>(is_letter ? 'a' + random.below(letters)
                                                        : '0' + random.below(10));
                }
            }
            text += ' ';
        }
        given.text.assign(std::span(text).first(length));
    }

    std::size_t available(Kind kind) const {
        return kind <= Kind::bargains   ? records_
               : kind == Kind::popular  ? given.views.size()
               : kind <= Kind::mentions ? given.text.size()
                                        : given.baskets.size();
    }

    void add(perflab::Random& random, Kind kind, std::size_t wanted, unsigned setting) {
        const auto count = static_cast<std::uint32_t>(std::min(wanted, available(kind)));
        const std::uint32_t first = random.between(0, available(kind) - count);
        queries_.push_back({kind, first, count, setting});
        if (kind == Kind::popular) {
            queries_.back().first = lowest_number_ + view_spacing * (first + random.below(3));
        }
    }

    void draw_second(perflab::Random& random) {
        const Second& second = timed_second;
        const std::array loads{second.in_stock,   second.cheapest, second.best_rated,
                               second.filter,     second.bargains, second.popular,
                               second.tokens,     second.numbers,  second.mentions,
                               second.sale_items, second.banners};
        std::vector<std::size_t> steps;
        for (std::size_t kind = 0; kind < loads.size(); ++kind) {
            steps.insert(steps.end(), loads[kind].steps, kind);
        }
        perflab::shuffle(random, steps);
        for (const std::size_t step : steps) {
            const auto kind = static_cast<Kind>(step);
            for (std::size_t worker = 0; worker < worker_count; ++worker) {
                add(random, kind, loads[step].count,
                    kind == Kind::filter     ? second.price_limit
                    : kind == Kind::mentions ? second.phrase_length
                                             : random.below(256));
            }
        }
    }

    void draw_any_queries(perflab::Case& test) {
        perflab::Random& random = test.random;
        // The largest catalogue gets every kind of query.
        const bool is_largest = records_ == max_products;
        for (std::size_t step = 0; step < (is_largest ? kind_count : test.size); ++step) {
            auto kind = static_cast<Kind>(is_largest ? step : random.below(kind_count));
            for (std::size_t worker = 0; worker < worker_count; ++worker) {
                // More bargains than these would take the starter too long.
                const std::size_t most =
                    kind == Kind::bargains ? (is_largest ? 20'000 : 1500) : available(kind);
                add(random, kind,
                    is_largest || random.one_in(2) ? most : draw_length(random, 0, most),
                    draw_length(random, 0, kind == Kind::mentions && !random.one_in(8) ? 4 : 255));
                if (!is_largest && random.one_in(4)) {
                    kind = static_cast<Kind>(random.below(kind_count));
                }
            }
        }
    }

    std::size_t records_ = 0;
    std::uint32_t lowest_number_ = 0;
    std::uint32_t highest_number_ = 0;
    std::vector<Query> queries_;
};

}  // namespace

PERFLAB_WORKLOAD(ShopWorkload)
