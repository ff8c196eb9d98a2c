#include "perflab/workload.hpp"

#include <array>
#include <cctype>
#include <numeric>
#include <unordered_map>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_parcels = 3000;
constexpr std::size_t timed_towns = 24;
constexpr std::uint32_t timed_postcodes = 2000;
constexpr std::size_t timed_slip_odds = 20;
constexpr std::size_t most_parcels = 70'000;
constexpr std::size_t most_towns = 64;
constexpr std::size_t longest_name = 24;
constexpr std::uint32_t number_limit = 100'000;
constexpr std::uint32_t unreachable = 1'000'000;
constexpr std::string_view all_letters = "abcdefghijklmnopqrstuvwxyz";

struct Town {
    std::string name;
    std::vector<std::uint32_t> remote;  // in ascending order
};

struct Road {
    std::uint32_t a, b, km;
};

struct TypedName {
    std::string text;
    std::optional<std::size_t> town;  // known only if the customer made no slip
};

struct Parcel {
    std::uint32_t customer;
    TypedName from, to;
    std::uint32_t postcode, grams;
};

enum class Layout {
    scattered,  // a few roads for each town
    chain,      // all towns in a row, which gives the longest routes
    crowded,    // as scattered, after very many long roads
};

std::size_t edits_between(const std::string& typed, const std::string& name) {
    std::array<std::array<std::size_t, longest_name + 1>, longest_name + 1> table;
    for (std::size_t i = 0; i <= typed.size(); ++i) {
        for (std::size_t j = 0; j <= name.size(); ++j) {
            table[i][j] =
                i * j == 0
                    ? i + j
                    : std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                                table[i - 1][j - 1] + (std::tolower(typed[i - 1]) != name[j - 1])});
        }
    }
    return table[typed.size()][name.size()];
}

std::uint32_t any_number(perflab::Random& random) {
    return perflab::draw_value<std::uint32_t>(random, 0, number_limit - 1);
}

// Differs in one bit, and often in the one that a 16-bit type loses.
std::uint32_t lookalike(perflab::Random& random, std::uint32_t number) {
    const std::uint32_t other = number ^ (1U << (random.one_in(2) ? 16 : random.below(16)));
    return other < number_limit ? other : number;
}

std::uint32_t any_grams(perflab::Random& random) {
    constexpr std::array<std::uint32_t, 7> edges{0, 1, 500, 501, 5000, 5001, 99'999};
    switch (random.below(4)) {
        case 0:
            return perflab::pick(random, edges);
        case 1: {
            const std::uint32_t step = 500 * random.between(1, 199);
            return step + random.below(2);
        }
        case 2:
            return any_number(random);
        default:
            return random.between(50, 9000);
    }
}

class ParcelWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_parcels,
                .edge_sizes = {41},
                .small_sizes = 24,
                .largest_size = most_parcels,
                .drawn_cases = 48,
                .long_lives = {3},
                .size_name = "parcels"};
    }

    void setup(perflab::Case& test) override {
        if (test.timed) {
            return;
        }
        perflab::Random& random = test.random;
        layout_ = perflab::pick(random, std::array{Layout::scattered, Layout::scattered,
                                                   Layout::chain, Layout::crowded});
        // Most short manifests have few towns, which keeps them quick and their reports readable.
        if (random.one_in(16) || test.size > 40) {
            const bool full = layout_ == Layout::chain || random.one_in(4);
            town_count_ = full ? most_towns : perflab::draw_length(random, 1, most_towns);
        } else {
            town_count_ = random.between(1, 7);
        }
        // In the longest manifest, over 2^16 parcels of one customer are accepted.
        one_customer_ = test.size == most_parcels;
        if (one_customer_) {
            layout_ = Layout::chain;
        }
    }

    void generate(perflab::Case& test) override {
        if (test.timed) {
            draw_timed(test);
        } else {
            draw_towns(test);
            draw_roads(test);
            draw_parcels(test);
        }
        given.network.assign(network_text(test));
        given.manifest.assign(manifest_text());
        given.prices.resize(test.size);
    }

    void check() const override {
        const auto distances = shortest_routes();
        std::vector<std::uint32_t> expected;
        std::unordered_map<std::uint32_t, std::size_t> accepted;
        for (const Parcel& parcel : parcels_) {
            const auto from = town_meant(parcel.from);
            const auto to = town_meant(parcel.to);
            const std::uint32_t km = from && to ? distances[*from][*to] : unreachable;
            if (km == unreachable) {
                expected.push_back(0);
                continue;
            }
            const bool remote = std::ranges::binary_search(towns_[*to].remote, parcel.postcode);
            const std::uint32_t price = 300 + 45 * ((parcel.grams + 499) / 500) +
                                        km * (parcel.grams > 5000 ? 3 : 2) + (remote ? 450 : 0);
            const bool regular = accepted[parcel.customer]++ >= 5;
            expected.push_back(price - (regular ? price / 10 : 0));
        }
        perflab::expect_equal(answer.prices, expected);
    }

    // The middle of the parcel's line, so that a report has room for both of its ends.
    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input != &given.manifest) {
            return std::nullopt;
        }
        const std::string_view manifest(given.manifest.data(), given.manifest.size());
        std::size_t start = 0;
        for (; index > 0; --index) {
            start = manifest.find('\n', start) + 1;
        }
        return std::midpoint(start, manifest.find('\n', start));
    }

private:
    std::string any_name(perflab::Random& random, std::size_t length) const {
        std::string name(length, ' ');
        std::ranges::generate(name, [&] { return perflab::pick(random, letters_); });
        return name;
    }

    std::string with_slips(perflab::Random& random, std::string name, std::size_t slips) const {
        for (; slips > 0; --slips) {
            const std::uint32_t kind = random.below(3);
            const char letter = perflab::pick(random, letters_);
            if (kind == 0 && name.size() < longest_name) {
                name.insert(random.below(name.size() + 1), 1, letter);
            } else if (kind == 1 && name.size() > 1) {
                name.erase(random.below(name.size()), 1);
            } else {
                name[random.below(name.size())] = letter;
            }
        }
        return name;
    }

    // One name in `slip_odds` is misspelt.
    TypedName as_typed(perflab::Random& random, std::size_t town, std::size_t slip_odds) const {
        const std::uint32_t slips = random.one_in(slip_odds) ? random.between(1, 3) : 0;
        std::string name = with_slips(random, towns_[town].name, slips);
        const bool mixed = random.one_in(8);
        for (char& letter : std::span(name).first(mixed ? name.size() : random.below(2))) {
            letter += mixed && random.one_in(3) ? 0 : 'A' - 'a';
        }
        return {std::move(name), slips == 0 ? std::optional(town) : std::nullopt};
    }

    void add_if_new(Town town) {
        if (std::ranges::count(towns_, town.name, &Town::name) == 0) {
            towns_.push_back(std::move(town));
        }
    }

    void add_roads(perflab::Random& random, std::size_t count, std::uint32_t least_km) {
        for (; count > 0; --count) {
            const Road road{random.below(town_count_), random.below(town_count_),
                            random.between(least_km, 999)};
            if (road.a != road.b) {
                roads_.push_back(road);
            }
        }
    }

    void draw_timed(perflab::Case& test) {
        perflab::Random& random = test.random;
        const std::uint32_t lowest = random.one_in(3) ? number_limit - timed_postcodes : 0;
        towns_.clear();
        while (towns_.size() < timed_towns) {
            Town town{any_name(random, random.between(6, 14)), {}};
            // Every sixth town has no remote postcodes.
            for (std::uint32_t i = 0; towns_.size() % 6 != 1 && i < timed_postcodes; ++i) {
                if (random.one_in(8)) {
                    town.remote.push_back(lowest + i);
                }
            }
            add_if_new(std::move(town));
        }
        roads_.clear();
        add_roads(random, 4 * timed_towns, 1);
        std::vector<std::uint32_t> customers(std::min(test.size / 12 + 1, 40UL));
        std::ranges::generate(customers, [&] { return random.below(number_limit); });
        parcels_.resize(test.size);
        for (Parcel& parcel : parcels_) {
            parcel = {perflab::pick(random, customers),
                      as_typed(random, random.below(timed_towns), timed_slip_odds),
                      as_typed(random, random.below(timed_towns), timed_slip_odds),
                      lowest + random.below(timed_postcodes), random.between(50, 9000)};
        }
    }

    void draw_towns(perflab::Case& test) {
        perflab::Random& random = test.random;
        // With few letters, or with one name made from another, names are alike and tie.
        letters_ = random.one_in(2) ? all_letters : "amz";
        towns_.clear();
        while (towns_.size() < town_count_) {
            if (!towns_.empty() && random.one_in(3)) {
                const std::string& model = towns_[random.below(towns_.size())].name;
                add_if_new({with_slips(random, model, random.between(1, 3)), {}});
            } else {
                const std::size_t most = random.one_in(4) ? longest_name : 8;
                add_if_new(
                    {any_name(random, random.one_in(3) ? most : random.between(1, most)), {}});
            }
        }
        // The starter's work is the parcels times the remote postcodes of a town.
        const std::size_t most = test.dimension(
            "remote postcodes", 0, std::min<std::size_t>(1'200'000 / (test.size + 1), 80'000));
        const Town* const remotest = &towns_[random.below(town_count_)];
        for (Town& town : towns_) {
            const std::size_t some = perflab::draw_length(random, 0, std::min(most, 300UL));
            town.remote.resize(&town == remotest ? most : random.one_in(3) ? 0 : some);
            const std::uint32_t step = perflab::pick(random, std::array{1U, 3U, 7919U});
            for (std::uint32_t next = any_number(random); std::uint32_t& postcode : town.remote) {
                postcode = next;
                next = (next + step) % number_limit;
            }
            if (!town.remote.empty() && random.one_in(4)) {
                town.remote.back() = town.remote.front();  // listed twice
            }
            std::ranges::sort(town.remote);
        }
    }

    void draw_roads(perflab::Case& test) {
        perflab::Random& random = test.random;
        roads_.clear();
        if (layout_ == Layout::chain) {
            std::vector<std::uint32_t> order(town_count_);
            std::iota(order.begin(), order.end(), 0);
            perflab::shuffle(random, order);
            const std::uint32_t least_km = perflab::pick(random, std::array{1U, 990U, 999U});
            for (std::size_t i = 1; i < town_count_; ++i) {
                roads_.push_back({order[i - 1], order[i], random.between(least_km, 999)});
            }
            perflab::shuffle(random, roads_);
            chain_ends_ = {order.front(), order.back()};
            return;
        }
        if (layout_ == Layout::crowded) {
            add_roads(random, test.dimension("long roads", 0, 80'000), 990);
        }
        add_roads(random, random.between(town_count_ / 2, 3 * town_count_), 1);
    }

    std::size_t any_town(perflab::Random& random) const {
        return layout_ == Layout::chain && random.one_in(3) ? perflab::pick(random, chain_ends_)
                                                            : random.below(town_count_);
    }

    // Often one that is remote in the town, or nearly, or remote in another.
    std::uint32_t any_postcode(perflab::Random& random, std::size_t town) const {
        const auto& remote = towns_[random.one_in(4) ? random.below(town_count_) : town].remote;
        if (remote.empty() || random.one_in(8)) {
            return any_number(random);
        }
        const std::uint32_t postcode = remote[random.below(remote.size())];
        return random.one_in(3) ? lookalike(random, postcode) : postcode;
    }

    void draw_parcels(perflab::Case& test) {
        perflab::Random& random = test.random;
        // A misspelt name is compared with that of every town.
        const std::size_t misspelt =
            test.dimension("misspelt names", 0, std::min(8000 / town_count_, 4000UL));
        const std::size_t slip_odds = 2 * test.size / (misspelt + 1) + 2;
        std::vector<std::uint32_t> customers{any_number(random)};
        const std::size_t count = perflab::draw_length(random, 1, test.size / 5 + 1);
        while (!one_customer_ && customers.size() < count) {
            customers.push_back(random.one_in(2) ? lookalike(random, customers.back())
                                                 : any_number(random));
        }
        parcels_.resize(test.size);
        for (Parcel& parcel : parcels_) {
            const std::size_t to = any_town(random);
            parcel = {perflab::pick(random, customers),
                      as_typed(random, any_town(random), slip_odds),
                      as_typed(random, to, slip_odds), any_postcode(random, to), any_grams(random)};
        }
    }

    std::string network_text(perflab::Case& test) const {
        std::string text;
        for (const Town& town : towns_) {
            text += "town," + town.name + '\n';
        }
        for (const Road& road : roads_) {
            text += "road," + towns_[road.a].name + ',' + towns_[road.b].name + ',' +
                    std::to_string(road.km) + '\n';
        }
        std::vector<std::string> lines;
        for (Town town : towns_) {
            const std::size_t per_line =
                test.timed ? 100 : perflab::draw_length(test.random, 1, town.remote.size());
            if (!test.timed && test.random.one_in(2)) {
                perflab::shuffle(test.random, town.remote);
            }
            for (std::size_t i = 0; i < town.remote.size(); ++i) {
                if (i % per_line == 0) {
                    lines.push_back("remote," + town.name);
                }
                lines.back() += ',';
                lines.back() += std::to_string(town.remote[i]);
            }
        }
        if (!test.timed && test.random.one_in(2)) {
            perflab::shuffle(test.random, lines);
        }
        for (const std::string& line : lines) {
            text += line + '\n';
        }
        return text;
    }

    std::string manifest_text() const {
        std::string text;
        const auto add = [&](const std::string& field, char end) {
            text += field;
            text += end;
        };
        for (const Parcel& parcel : parcels_) {
            add(std::to_string(parcel.customer), ',');
            add(parcel.from.text, ',');
            add(parcel.to.text, ',');
            add(std::to_string(parcel.postcode), ',');
            add(std::to_string(parcel.grams), '\n');
        }
        return text;
    }

    std::optional<std::size_t> town_meant(const TypedName& typed) const {
        if (typed.town) {
            return typed.town;
        }
        std::vector<std::size_t> edits;
        for (const Town& town : towns_) {
            edits.push_back(edits_between(typed.text, town.name));
        }
        const auto fewest = std::ranges::min_element(edits);
        return *fewest <= 2 ? std::optional<std::size_t>(fewest - edits.begin()) : std::nullopt;
    }

    std::vector<std::vector<std::uint32_t>> shortest_routes() const {
        std::vector km(town_count_, std::vector(town_count_, unreachable));
        for (const Road& road : roads_) {
            km[road.a][road.b] = km[road.b][road.a] = std::min(km[road.a][road.b], road.km);
        }
        for (std::size_t stop = 0; stop < town_count_; ++stop) {
            km[stop][stop] = 0;
            for (std::vector<std::uint32_t>& from : km) {
                for (std::size_t to = 0; to < town_count_; ++to) {
                    from[to] = std::min(from[to], from[stop] + km[stop][to]);
                }
            }
        }
        return km;
    }

    Layout layout_ = Layout::scattered;
    std::size_t town_count_ = timed_towns;
    bool one_customer_ = false;
    std::string_view letters_ = all_letters;
    std::vector<Town> towns_;
    std::vector<Road> roads_;
    std::array<std::uint32_t, 2> chain_ends_{};
    std::vector<Parcel> parcels_;
};

}  // namespace

PERFLAB_WORKLOAD(ParcelWorkload)
