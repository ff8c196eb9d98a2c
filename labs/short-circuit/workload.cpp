#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_offers = 2'000'000;
// Enough to overflow 16-bit counters, even if 64 of them share the matches.
constexpr std::size_t most_offers = 4'300'003;

// One of the `count` values from `lowest` on, chosen by the low 16 bits of `bits`.
std::uint16_t one_of(std::uint64_t bits, std::uint32_t lowest, std::uint32_t count) {
    return static_cast<std::uint16_t>(lowest + ((bits & 0xffff) * count >> 16));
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
    // Within a resort, whether an offer matches is easy to predict, and so are both halves of the
    // condition. Only the branches inside those halves are coin tosses, so removing them is all
    // that a solution has to do. Both kinds of resort are needed for both operators to matter.
    void ordinary_search(perflab::Random& random) {
        given.budget.assign(random.between(230, 250));
        given.longest_walk.assign(random.between(950, 1050));
        const std::size_t offers = given.price.size();
        for (std::size_t first = 0; first < offers;) {
            const std::size_t last = std::min(first + random.between(500, 1500), offers);
            fill_resort(random, first, last, random.one_in(2));
            first = last;
        }
    }

    // In a busy resort, the affordable half of the offers is sold out. In a quiet one, all have a
    // room and are affordable. Half of the hotels are far from the beach, and those have the pools.
    void fill_resort(perflab::Random& random, std::size_t first, std::size_t last, bool busy) {
        const std::uint32_t budget = given.budget[0];
        const std::uint32_t walk = given.longest_walk[0];
        // Local copies, which the stores of bytes below cannot change.
        const std::span<std::uint8_t> rooms_left = given.rooms_left;
        const std::span<std::uint16_t> price = given.price;
        const std::span<std::uint16_t> metres_to_beach = given.metres_to_beach;
        const std::span<std::uint8_t> pools = given.pools;
        perflab::Random local(random.next());
        for (std::size_t i = first; i < last; ++i) {
            const std::uint64_t bits = local.next();
            const std::uint32_t expensive = bits & busy;
            const std::uint32_t inland = bits >> 1 & 1;
            rooms_left[i] = (expensive | !busy) * one_of(bits, 1, 3);
            price[i] = one_of(bits >> 16, budget - 199 + 200 * expensive, 200);
            metres_to_beach[i] = one_of(bits >> 32, walk - 899 + 900 * inland, 900);
            pools[i] = inland * one_of(bits >> 48, 1, 2);
        }
        // A few offers follow no rule, so that the count depends on every column of every resort.
        for (std::size_t left = (last - first) / 100 + 1; left > 0; --left) {
            const std::size_t i = random.between(first, last - 1);
            rooms_left[i] = random.below(4);
            price[i] = random.between(40, 440);
            metres_to_beach[i] = random.below(2000);
            pools[i] = random.below(3);
        }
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

PERFLAB_WORKLOAD(OffersWorkload)
