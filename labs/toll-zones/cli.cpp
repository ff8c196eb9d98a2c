// Bills the vehicles of a CSV file against the map in another. examples/ shows both formats.
#include "perflab/extras/cli.hpp"

#include <cctype>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "task.hpp"

namespace {

using perflab::cli::Row;

std::string word(const Row& row, std::size_t column) {
    std::string text = column < row.cells.size() ? row.cells[column] : "";
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
    return text;
}

std::uint32_t at_most(const Row& row, std::size_t column, std::uint32_t most) {
    const auto value = row.number<std::uint32_t>(column);
    if (value > most) {
        row.refuse(row.cells[column] + " is over the limit of " + std::to_string(most));
    }
    return value;
}

Point point(const Row& row, std::size_t column) {
    const Point at{row.number<std::int32_t>(column), row.number<std::int32_t>(column + 1)};
    if (std::min(at.x, at.y) < -max_coordinate || std::max(at.x, at.y) > max_coordinate) {
        row.refuse("a coordinate is beyond " + std::to_string(max_coordinate));
    }
    return at;
}

template <class Item>
Item& last(std::vector<Item>& items, const Row& row, const std::string& kind) {
    if (items.empty()) {
        row.refuse("a " + kind + " must come before this row");
    }
    return items.back();
}

std::vector<Point> ring(const Row& row) {
    std::vector<Point> vertices;
    // A spreadsheet fills short rows with empty cells.
    for (std::size_t column = 1; vertices.size() < 3 || !word(row, column).empty(); column += 2) {
        vertices.push_back(point(row, column));
    }
    return vertices;
}

TollMap read_map(const char* path) {
    TollMap map;
    std::size_t vertices = 0;
    for (const Row& row : perflab::cli::read_table(path)) {
        const std::string kind = word(row, 0);
        if (kind == "scheme") {
            row.allow_cells(4);
            map.schemes.push_back(
                {{}, at_most(row, 1, ~0U), at_most(row, 2, ~0U), at_most(row, 3, 100)});
        } else if (kind == "band") {
            row.allow_cells(5);
            const std::uint32_t until = at_most(row, 3, seconds_per_day);
            last(map.schemes, row, "scheme")
                .bands.push_back({at_most(row, 1, 127), at_most(row, 2, until), until,
                                  at_most(row, 4, max_percent)});
        } else if (kind == "zone") {
            row.allow_cells(6);
            last(map.schemes, row, "scheme");
            const auto price = [&](std::size_t column) { return at_most(row, column, max_price); };
            const auto scheme = static_cast<std::uint32_t>(map.schemes.size() - 1);
            map.zones.push_back(
                {{}, scheme, at_most(row, 1, ~0U), {price(2), price(3), price(4)}, price(5)});
        } else if (kind == "ring") {
            vertices += last(map.zones, row, "zone").rings.emplace_back(ring(row)).size();
        } else {
            row.refuse("a row must start with scheme, band, zone or ring");
        }
        if (vertices > 1'000'000 || std::max(map.zones.size(), map.schemes.size()) > 100'000) {
            row.refuse("the map is over the limits that task.hpp states");
        }
    }
    if (std::ranges::any_of(map.zones, [](const Zone& zone) { return zone.rings.empty(); })) {
        throw std::runtime_error(std::string(path) + ": a zone has no ring");
    }
    return map;
}

struct Vehicle {
    std::string name;
    VehicleClass kind;
    std::vector<Permit> permits{};
    std::vector<Fix> fixes{};
};

std::vector<Vehicle> read_vehicles(const char* path, std::size_t schemes) {
    const std::map<std::string, VehicleClass> classes{
        {"car", VehicleClass::car}, {"van", VehicleClass::van}, {"lorry", VehicleClass::lorry}};
    std::vector<Vehicle> vehicles;
    for (const Row& row : perflab::cli::read_table(path)) {
        const std::string kind = word(row, 0);
        if (kind == "vehicle" && classes.contains(word(row, 2))) {
            row.allow_cells(3);
            vehicles.push_back({row.cells[1], classes.at(word(row, 2))});
        } else if (kind == "permit" && row.number<std::size_t>(1) < schemes) {
            row.allow_cells(3);
            last(vehicles, row, "vehicle")
                .permits.push_back({row.number<std::uint32_t>(1), at_most(row, 2, 127)});
        } else if (kind == "fix") {
            row.allow_cells(4);
            last(vehicles, row, "vehicle")
                .fixes.push_back({point(row, 2), at_most(row, 1, seconds_per_week - 1)});
        } else {
            row.refuse(
                "a row must be a vehicle (a car, van or lorry), a permit for one of the map's "
                "schemes, or a fix");
        }
        if (vehicles.back().permits.size() > 100 || vehicles.back().fixes.size() > 1'000'000) {
            row.refuse("the vehicle is over the limits that task.hpp states");
        }
    }
    return vehicles;
}

int bill(std::span<char*> paths) {
    const TollMap map = read_map(paths[0]);
    const std::vector<Vehicle> vehicles = read_vehicles(paths[1], map.schemes.size());
    std::vector<Trace> traces;
    for (const Vehicle& vehicle : vehicles) {
        traces.push_back({vehicle.kind, vehicle.permits, vehicle.fixes});
    }
    std::vector<Bill> bills(traces.size());
    make_biller(map)->bill(traces, bills);
    std::printf("%-16s %10s %8s %6s %8s\n", "vehicle", "cents", "entries", "zones", "dropped");
    for (std::size_t i = 0; i < bills.size(); ++i) {
        std::printf("%-16s %10lu %8u %6u %8u\n", vehicles[i].name.c_str(), bills[i].cents,
                    bills[i].entries, bills[i].zones, bills[i].dropped);
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    return perflab::cli::run({argv, argv + argc}, 2, "./perflab run toll-zones MAP.csv TRACES.csv",
                             bill);
}
