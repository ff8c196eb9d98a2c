// The maps and traces of the untimed checks, full of ties: shared vertices, points on edges, rings
// that cross themselves, and times and speeds that are just at a limit.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "perflab/extras/draws.hpp"
#include "tables.hpp"

class OddMap {
public:
    OddMap(perflab::Random& random, std::size_t zones, std::size_t most_vertices) {
        constexpr std::array<std::int64_t, 7> widths{
            6, 20, 300, 5000, 1 << 17, 1 << 23, 2 * max_coordinate};
        // A crowd of zones needs room, or each would touch thousands of others.
        width_ = zones > 300 ? 1 << 23 : perflab::pick(random, widths);
        lattice_ = random.one_in(2) && zones <= 300
                       ? std::max<std::int64_t>(width_ / random.between(4, 16), 1)
                       : 1;
        for (std::int64_t& start : corner_) {
            start =
                perflab::draw_value<std::int64_t>(random, -max_coordinate, max_coordinate - width_);
        }
        const std::size_t schemes = zones > 300 ? zones : random.between(1, zones / 2 + 1);
        while (map_.schemes.size() < schemes) {
            add_scheme(random);
        }
        while (map_.zones.size() < zones) {
            add_zone(random, zones > 300 ? width_ / 400 : width_ >> random.below(4), most_vertices);
        }
    }

    const MapTables& tables() const { return map_; }

    TraceTables drive(perflab::Random& random, std::size_t fixes) const {
        TraceTables out;
        const std::size_t usual_length =
            random.one_in(3) ? fixes : perflab::draw_length(random, 1, fixes);
        do {
            out.add_trace(random, map_.schemes.size());
            const std::size_t length = std::min<std::size_t>(
                random.one_in(8) ? random.below(3) : usual_length, fixes - out.fixes.size());
            const bool hurried = length > 2000;
            Fix last{place(random), hurried ? 0 : start_time(random)};
            for (std::size_t count = 0; count < length && last.time < seconds_per_week; ++count) {
                out.add_fix(last);
                last = next_fix(random, last, hurried);
            }
        } while (out.fixes.size() < fixes);
        return out;
    }

private:
    static Point clamped(std::int64_t x, std::int64_t y) {
        const auto within = [](std::int64_t value) {
            return static_cast<std::int32_t>(
                std::clamp<std::int64_t>(value, -max_coordinate, max_coordinate));
        };
        return {within(x), within(y)};
    }

    static std::uint32_t price(perflab::Random& random, std::uint32_t most) {
        return random.one_in(3) ? perflab::draw_value<std::uint32_t>(random, 0, most)
                                : random.below(101);
    }

    void add_scheme(perflab::Random& random) {
        const std::uint32_t bands = random.below(5);
        const std::uint32_t cap = random.one_in(3) ? price(random, ~0U) : ~0U;
        map_.schemes.push_back({bands + random.one_in(2), cap,
                                random.one_in(4) ? price(random, ~0U) : ~0U, random.below(101)});
        for (std::uint32_t band = 0; band < map_.schemes.back().bands; ++band) {
            const std::array<std::uint32_t, 2> ends{3600 * random.below(25),
                                                    3600 * random.below(25)};
            const auto [from, until] = std::minmax(ends[0], ends[1]);
            map_.bands.push_back(
                band == bands ? Band{127, 0, seconds_per_day, price(random, max_percent)}
                              : Band{random.below(128), from, until, price(random, max_percent)});
        }
    }

    void add_zone(perflab::Random& random, std::int64_t reach, std::size_t most_vertices) {
        map_.zones.push_back(
            {0,
             random.below(map_.schemes.size()),
             random.one_in(4) ? perflab::draw_value<std::uint32_t>(random) : random.below(2),
             {price(random, max_price), price(random, max_price), price(random, max_price)},
             price(random, max_price)});
        const std::array<std::int64_t, 2> start{random.below(width_ - reach + 1),
                                                random.below(width_ - reach + 1)};
        const auto vertex = [&] {
            const std::int64_t x = (start[0] + random.below(reach + 1)) / lattice_ * lattice_;
            const std::int64_t y = (start[1] + random.below(reach + 1)) / lattice_ * lattice_;
            return clamped(corner_[0] + x, corner_[1] + y);
        };
        do {
            std::vector<Point> ring(random.between(3, most_vertices));
            std::ranges::generate(ring, vertex);
            if (ring.size() > 12) {
                sort_by_angle(ring);
            } else if (random.one_in(4)) {
                // Nearly diagonal, so it misses the points next to its ends by less than a double
                // can tell.
                const Point from = clamped(corner_[0] + start[0], corner_[1] + start[1]);
                ring[0] = from;
                ring[1] = clamped(from.x + reach, from.y + reach - 1);
            }
            map_.add_ring(ring);
        } while (random.one_in(4));
    }

    // A long ring of unsorted vertices would cross itself tens of thousands of times.
    static void sort_by_angle(std::vector<Point>& ring) {
        const Point first = std::ranges::min(ring, {}, [](Point p) { return std::pair(p.y, p.x); });
        std::ranges::stable_sort(ring, {}, [&](Point p) {
            const std::int64_t across = p.x - first.x;
            return (across << 20) / (std::abs(across) + (p.y - first.y) + 1);
        });
    }

    // Often a vertex or a point of an edge, or next to one.
    Point place(perflab::Random& random) const {
        const auto nudge = [&] { return random.one_in(2) ? 0 : std::int64_t{random.below(3)} - 1; };
        if (map_.vertices.empty() || random.one_in(4)) {
            const std::int64_t reach = random.one_in(16) ? 4 * width_ : width_;
            const std::int64_t x = corner_[0] + random.below(reach + 3) - 1 - (reach - width_) / 2;
            return clamped(x, corner_[1] + random.below(reach + 3) - 1 - (reach - width_) / 2);
        }
        const std::size_t index = random.below(map_.vertices.size() - 1);
        const Point from = map_.vertices[index];
        const std::int64_t across = map_.vertices[index + 1].x - from.x;
        const std::int64_t up = map_.vertices[index + 1].y - from.y;
        const std::int64_t parts =
            random.one_in(2) ? std::max<std::int64_t>(std::gcd(across, up), 1) : 1000;
        const std::int64_t part = random.one_in(3) ? 0 : std::int64_t{random.below(parts + 3)} - 1;
        const std::int64_t x = from.x + across * part / parts + nudge();
        return clamped(x, from.y + up * part / parts + nudge());
    }

    // Often shortly before a band or a day begins.
    static std::uint32_t start_time(perflab::Random& random) {
        const std::uint32_t hour =
            random.one_in(2) ? 24 * random.between(1, 6) : random.between(1, 167);
        return random.one_in(8) ? random.below(2)
                                : 3600 * hour - random.below(4) * (random.one_in(2) ? 1 : 300);
    }

    Fix next_fix(perflab::Random& random, Fix last, bool hurried) const {
        constexpr std::array<std::uint32_t, 10> waits{0, 0, 1, 1, 2, 60, 299, 300, 600, 601};
        if (random.one_in(12)) {
            // A 3-4-5 step at exactly the highest speed, or a centimetre more.
            const std::uint32_t seconds = random.between(1, 3);
            const std::int64_t fifth =
                (random.one_in(2) ? -1 : 1) * std::int64_t{max_speed / 5 * seconds};
            return {clamped(last.at.x + 3 * fifth, last.at.y + 4 * fifth + random.below(3) - 1),
                    last.time + seconds};
        }
        const Point at = random.one_in(hurried ? 50 : 3) == hurried ? place(random) : last.at;
        if (random.one_in(24)) {
            return {at, last.time - std::min(last.time, random.below(3))};
        }
        const std::int64_t far =
            std::abs(std::int64_t{at.x} - last.at.x) + std::abs(std::int64_t{at.y} - last.at.y);
        const auto travel = static_cast<std::uint32_t>(
            random.one_in(16) ? far / 2 / max_speed : (far + max_speed - 1) / max_speed);
        if (!hurried && random.one_in(60)) {
            return {at, random.between(last.time, seconds_per_week - 1)};
        }
        return {at, last.time + std::max(travel, hurried ? 1 : perflab::pick(random, waits))};
    }

    MapTables map_;
    std::int64_t width_;
    std::int64_t lattice_;
    std::array<std::int64_t, 2> corner_{};
};
