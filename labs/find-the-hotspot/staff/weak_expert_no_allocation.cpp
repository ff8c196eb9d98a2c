// The reference, with the edit distance's table on the stack. It still fills the whole of it.
#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "task.hpp"

namespace {

using Town = std::size_t;  // a place in Network::names
using Postcodes = std::set<std::uint32_t>;

constexpr std::uint32_t no_route = 1'000'000'000;
constexpr std::size_t most_edits = 2;
constexpr std::size_t longest_name = 24;

struct Network {
    std::vector<std::string> names;
    std::map<std::string, Town> towns;
    std::vector<std::vector<std::uint32_t>> km;  // from each town to each other
    std::map<Town, Postcodes> remote;
};

struct Parcel {
    std::uint32_t customer;
    std::string_view from;
    std::string_view to;
    std::uint32_t postcode;
    std::uint32_t grams;
};

// Removes everything up to the next separator from `text`, and returns it.
std::string_view take(std::string_view& text, char separator) {
    const std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    return piece;
}

std::uint32_t take_number(std::string_view& line) {
    const std::string_view digits = take(line, ',');
    std::uint32_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

Town take_town(const Network& network, std::string_view& line) {
    return network.towns.at(std::string(take(line, ',')));
}

void add_town(Network& network, std::string_view name) {
    const Town town = network.names.size();
    network.names.emplace_back(name);
    network.towns.emplace(name, town);
    for (std::vector<std::uint32_t>& row : network.km) {
        row.push_back(no_route);
    }
    network.km.emplace_back(town + 1, no_route);
    network.km[town][town] = 0;
}

void add_road(Network& network, std::string_view line) {
    const Town a = take_town(network, line);
    const Town b = take_town(network, line);
    const std::uint32_t km = std::min(network.km[a][b], take_number(line));
    network.km[a][b] = km;
    network.km[b][a] = km;
}

void add_remote(Network& network, std::string_view line) {
    Postcodes& postcodes = network.remote[take_town(network, line)];
    while (!line.empty()) {
        postcodes.insert(postcodes.end(), take_number(line));
    }
}

// Tries every town as a stop between every two others. This takes cubic time.
void find_shortest_routes(Network& network) {
    auto& km = network.km;
    for (Town stop = 0; stop < km.size(); ++stop) {
        for (Town from = 0; from < km.size(); ++from) {
            for (Town to = 0; to < km.size(); ++to) {
                if (km[from][stop] + km[stop][to] < km[from][to]) {
                    km[from][to] = km[from][stop] + km[stop][to];
                }
            }
        }
    }
}

Network read_network(std::string_view text) {
    Network network;
    while (!text.empty()) {
        std::string_view line = take(text, '\n');
        const std::string_view kind = take(line, ',');
        if (kind == "town") {
            add_town(network, line);
        } else if (kind == "road") {
            add_road(network, line);
        } else {
            add_remote(network, line);
        }
    }
    find_shortest_routes(network);
    return network;
}

Parcel read_parcel(std::string_view line) {
    return {.customer = take_number(line),
            .from = take(line, ','),
            .to = take(line, ','),
            .postcode = take_number(line),
            .grams = take_number(line)};
}

std::string in_small_letters(std::string_view typed) {
    std::string name(typed);
    for (char& letter : name) {
        letter = letter <= 'Z' ? letter - 'A' + 'a' : letter;
    }
    return name;
}

// Fills a whole table: edits[i][j] is the distance from a's first i letters to b's first j.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::array<std::array<std::size_t, longest_name + 1>, longest_name + 1> edits;
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
            } else {
                const std::size_t change = edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
                edits[i][j] = std::min({change, edits[i - 1][j] + 1, edits[i][j - 1] + 1});
            }
        }
    }
    return edits[a.size()][b.size()];
}

// Compares the name with that of every town.
std::optional<Town> closest_town(const Network& network, std::string_view name) {
    std::optional<Town> closest;
    std::size_t fewest = most_edits + 1;
    for (Town town = 0; town < network.names.size(); ++town) {
        const std::size_t edits = edit_distance(name, network.names[town]);
        if (edits < fewest) {
            fewest = edits;
            closest = town;
        }
    }
    return closest;
}

std::optional<Town> find_town(const Network& network, std::string_view typed) {
    const std::string name = in_small_letters(typed);
    const auto found = network.towns.find(name);
    return found != network.towns.end() ? found->second : closest_town(network, name);
}

std::uint32_t weight_charge(std::uint32_t grams) { return 45 * ((grams + 499) / 500); }

std::uint32_t distance_charge(std::uint32_t km, std::uint32_t grams) {
    return km * (grams > 5000 ? 3 : 2);
}

std::uint32_t area_charge(const Network& network, Town town, std::uint32_t postcode) {
    const auto found = network.remote.find(town);
    if (found == network.remote.end()) {
        return 0;
    }
    return found->second.contains(postcode) ? 450 : 0;
}

// The price before any discount, or nothing if the parcel is refused.
std::optional<std::uint32_t> list_price(const Network& network, const Parcel& parcel) {
    const std::optional<Town> from = find_town(network, parcel.from);
    const std::optional<Town> to = find_town(network, parcel.to);
    if (!from || !to || network.km[*from][*to] == no_route) {
        return std::nullopt;
    }
    std::uint32_t price = 300;
    price += weight_charge(parcel.grams);
    price += distance_charge(network.km[*from][*to], parcel.grams);
    price += area_charge(network, *to, parcel.postcode);
    return price;
}

}  // namespace

void price_parcels(std::string_view network_text, std::string_view manifest,
                   std::span<std::uint32_t> prices) {
    const Network network = read_network(network_text);
    std::map<std::uint32_t, std::uint32_t> accepted;  // how many parcels, for each customer
    for (std::uint32_t& price : prices) {
        const Parcel parcel = read_parcel(take(manifest, '\n'));
        const std::optional<std::uint32_t> full = list_price(network, parcel);
        if (!full) {
            price = 0;
            continue;
        }
        const bool regular = ++accepted[parcel.customer] > 5;
        price = regular ? *full - *full / 10 : *full;
    }
}
