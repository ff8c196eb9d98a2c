#include "perflab/workload.hpp"

#include <cmath>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

// Enough that columns of 32-bit integers, at 13 MB, wait for memory while columns of bytes do not.
constexpr std::size_t timed_hours = 400'000;
constexpr std::size_t timed_queries = 16;
constexpr int highest_limit = 250;
constexpr std::size_t most_hours = 1'000'000;
// Few enough for a solution that builds a large table for each search.
constexpr std::size_t most_queries = 2000;
// Hours times queries, in one untimed call.
constexpr std::size_t most_work = 1'000'000;

// No two observations differ by more than these do.
constexpr Observation lowest{-60, -60, 870, 0, 0, 0, false, false};
constexpr Observation highest{60, 60, 1085, 100, 200, 100, true, true};

double from(perflab::Random& random, double low, double high, double step = 1) {
    return low + step * random.between(0, static_cast<std::uint64_t>((high - low) / step));
}

Observation temperate(perflab::Random& random) {
    return {.temperature = from(random, -15, 35, 0.5),
            .dew_point = from(random, -25, 25, 0.5),
            .pressure = from(random, 955, 1055),
            .humidity = from(random, 0, 100),
            .wind = from(random, 0, 100),
            .visibility = from(random, 0, 100),
            .raining = random.one_in(2),
            .daylight = random.one_in(2)};
}

// Moves some fields anywhere in their ranges, and often to an end.
Observation disturbed(perflab::Random& random, Observation weather) {
    const auto disturb = [&](double& field, double low, double high, double step) {
        if (random.one_in(3)) {
            field = from(random, low, high, random.one_in(2) ? high - low : step);
        }
    };
    disturb(weather.temperature, -60, 60, 0.5);
    disturb(weather.dew_point, -60, 60, 0.5);
    disturb(weather.pressure, 870, 1085, 1);
    disturb(weather.humidity, 0, 100, 1);
    disturb(weather.wind, 0, 200, 1);
    disturb(weather.visibility, 0, 100, 1);
    weather.raining ^= random.one_in(3);
    weather.daylight ^= random.one_in(3);
    return weather;
}

Observation any_weather(perflab::Random& random) {
    if (random.one_in(4)) {
        const Observation& corner = random.one_in(2) ? lowest : highest;
        return random.one_in(2) ? corner : disturbed(random, corner);
    }
    return disturbed(random, temperate(random));
}

int difference(const Observation& a, const Observation& b) {
    const double degrees =
        std::abs(a.temperature - b.temperature) + std::abs(a.dew_point - b.dew_point);
    const double units = std::abs(a.pressure - b.pressure) + std::abs(a.humidity - b.humidity) +
                         std::abs(a.wind - b.wind) + std::abs(a.visibility - b.visibility);
    return static_cast<int>(2 * degrees + units) + (a.raining != b.raining ? 20 : 0) +
           (a.daylight != b.daylight ? 10 : 0);
}

class ArchiveWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_hours,
                .items = timed_hours * timed_queries,
                .edge_sizes = {63, 64, 65, 127, 128, 129},
                .largest_size = most_hours,
                .drawn_cases = 48,
                .size_name = "hours"};
    }

    void setup(perflab::Case& test) override {
        perflab::Random& random = test.random;
        std::span<Observation> hours = given.history.resize(test.size);
        if (test.timed) {
            std::ranges::generate(hours, [&] { return temperate(random); });
            return;
        }
        // One settled spell matches throughout, which overflows a counter that is too narrow.
        if (random.one_in(6) || test.size == most_hours) {
            std::ranges::fill(hours, any_weather(random));
            return;
        }
        // Shorter spells make whole blocks match or fail, and a long history cheap to draw.
        const std::size_t longest =
            test.size / 5000 + (random.one_in(3) ? perflab::draw_length(random, 1, test.size) : 1);
        while (!hours.empty()) {
            const std::size_t spell =
                std::min<std::size_t>(random.between(1, longest), hours.size());
            std::ranges::fill(hours.first(spell), any_weather(random));
            hours = hours.subspan(spell);
        }
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        const std::size_t most = std::min(most_work / (test.size + 1), most_queries);
        // Large archives still get a few queries, which cost less than opening them does.
        const std::size_t least = test.size > 1000 ? 3 : 1;
        const std::size_t count =
            test.timed ? timed_queries : test.dimension("queries", least, most);
        for (Query& query : given.queries.resize(count)) {
            if (test.timed) {
                query = {.now = temperate(random),
                         .limit = static_cast<int>(random.between(190, highest_limit)),
                         .hour = random.below(test.size)};
            } else {
                query = awkward_query(random);
            }
        }
        if (!test.timed && test.size > 0 && test.call == 0) {
            given.queries[0].now = given.history[test.size - 1];
        }
        given.counts.resize(count);
        given.recalled.resize(count);
    }

    // A wrong answer points to its query, and a wrong recall() also to its hour.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (&input == &given.queries) {
            return index;
        }
        if (&wrong == &answer.recalled && index < given.queries.size()) {
            return given.queries[index].hour;
        }
        return std::nullopt;
    }

    void check() const override {
        std::vector<std::uint32_t> counts;
        std::vector<Recalled> recalled;
        for (const Query& query : given.queries) {
            counts.push_back(0);
            for (const Observation& then : given.history) {
                counts.back() += difference(then, query.now) <= query.limit;
            }
            const bool empty = given.history.size() == 0;
            recalled.push_back(empty ? Recalled{} : comparable(given.history[query.hour]));
        }
        perflab::expect_equal(answer.counts, counts);
        perflab::expect_equal(answer.recalled, recalled);
    }

private:
    std::uint32_t any_hour(perflab::Random& random) const {
        const auto hours = static_cast<std::uint32_t>(given.history.size());
        return hours == 0 ? 0 : perflab::draw_value<std::uint32_t>(random, 0, hours - 1);
    }

    Query awkward_query(perflab::Random& random) {
        // Some ask about the same weather again, with another limit.
        if (!random.one_in(4)) {
            now_ = any_weather(random);
        }
        int limit = perflab::draw_value(random, 0, highest_limit);
        if (given.history.size() > 0 && !random.one_in(3)) {
            // One observation lies just inside the limit, or just outside it.
            const Observation& near = given.history[any_hour(random)];
            now_ = disturbed(random, near);
            const int points = difference(near, now_) - (random.one_in(2) ? 1 : 0);
            limit = std::clamp(points, 0, highest_limit);
        }
        return {.now = now_, .limit = limit, .hour = any_hour(random)};
    }

    Observation now_ = lowest;
};

}  // namespace

PERFLAB_WORKLOAD(ArchiveWorkload)
