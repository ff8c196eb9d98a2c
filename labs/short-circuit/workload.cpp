#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_offers = 2'000'000;
// Enough to overflow 16-bit counters, even if 64 of them share the matches.
constexpr std::size_t most_offers = 4'300'003;

// Values from `lowest` to `lowest + count - 1`, equally likely.
template <class T>
void fill_evenly(perflab::Random& random, std::span<T> column, T lowest, T count) {
    perflab::fill_bits(random, column);
    for (T& value : column) {
        value = static_cast<T>(lowest + (value * unsigned{count} >> (8 * sizeof(T))));
    }
}

// Often on or beside `boundary`, or where a narrower or signed type gives out.
std::uint16_t awkward_value(perflab::Random& random, std::uint32_t boundary) {
    if (random.one_in(3)) {
        return static_cast<std::uint16_t>(boundary + random.between(0, 2) - 1);
    }
    return perflab::draw_value<std::uint16_t>(random);
}

std::uint8_t awkward_count(perflab::Random& random) {
    return random.one_in(4) ? 0 : perflab::draw_value<std::uint8_t>(random);
}

class OffersWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_offers,
                .items = timed_offers,
                .edge_sizes = {63, 64, 65, 127, 128, 129, 1000, 4097},
                .largest_size = most_offers,
                .size_name = "offers"};
    }

    void generate(perflab::Case& test) override {
        given.rooms_left.resize(test.size);
        given.price.resize(test.size);
        given.metres_to_beach.resize(test.size);
        given.pools.resize(test.size);
        given.matches.resize(1);
        if (test.timed) {
            ordinary_search(test.random);
        } else if (test.random.one_in(5) || test.size > 2 * timed_offers) {
            generous_search(test.random);
        } else {
            awkward_search(test.random);
        }
    }

    // A count points to no one offer.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& /*input*/,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t /*index*/) const override {
        return std::nullopt;
    }

    void check() const override {
        std::uint32_t expected = 0;
        for (std::size_t i = 0; i < given.price.size(); ++i) {
            if (given.rooms_left[i] == 0 || given.price[i] > given.budget[0]) {
                continue;
            }
            if (given.pools[i] > 0 || given.metres_to_beach[i] <= given.longest_walk[0]) {
                ++expected;
            }
        }
        perflab::expect_equal(answer.matches, {&expected, 1});
    }

private:
    void ordinary_search(perflab::Random& random) {
        given.budget.assign(random.between(230, 250));
        given.longest_walk.assign(random.between(950, 1050));
        fill_evenly<std::uint8_t>(random, given.rooms_left, 0, 4);
        fill_evenly<std::uint16_t>(random, given.price, 40, 400);
        fill_evenly<std::uint16_t>(random, given.metres_to_beach, 0, 2000);
        fill_evenly<std::uint8_t>(random, given.pools, 0, 3);
    }

    // Every offer matches, which overflows a narrow counter.
    void generous_search(perflab::Random& random) {
        given.budget.assign(awkward_value(random, 240));
        given.longest_walk.assign(awkward_value(random, 1000));
        const auto fill_up_to = [&](std::span<std::uint16_t> column, std::uint16_t most) {
            perflab::fill_values<std::uint16_t>(random, column, 0, most);
        };
        const bool by_the_beach = random.one_in(2);
        perflab::fill_values<std::uint8_t>(random, given.rooms_left, 1, 255);
        fill_up_to(given.price, given.budget[0]);
        fill_up_to(given.metres_to_beach, by_the_beach ? given.longest_walk[0] : 65535);
        perflab::fill_values<std::uint8_t>(random, given.pools, by_the_beach ? 0 : 1, 255);
    }

    void awkward_search(perflab::Random& random) {
        given.budget.assign(awkward_value(random, 240));
        given.longest_walk.assign(awkward_value(random, 1000));
        const std::size_t offers = given.price.size();
        // Runs of equal offers make whole blocks pass or fail, and a long table cheap to draw.
        const std::size_t longest = offers / 10'000 + (random.one_in(4) ? 100 : 1);
        for (std::size_t done = 0; done < offers;) {
            const std::size_t run =
                std::min<std::size_t>(random.between(1, longest), offers - done);
            std::fill_n(&given.rooms_left[done], run, awkward_count(random));
            std::fill_n(&given.price[done], run, awkward_value(random, given.budget[0]));
            std::fill_n(&given.metres_to_beach[done], run,
                        awkward_value(random, given.longest_walk[0]));
            std::fill_n(&given.pools[done], run, awkward_count(random));
            done += run;
        }
    }
};

}  // namespace

std::unique_ptr<perflab::AnyWorkload> perflab::make_workload() {
    return std::make_unique<OffersWorkload>();
}
