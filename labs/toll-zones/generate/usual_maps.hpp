// The maps and the traffic of the timed workloads.
#pragma once

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>
#include <vector>

#include "perflab/extras/draws.hpp"
#include "tables.hpp"

class UsualMap {
public:
    enum class Kind { city, country, motorways };

    UsualMap(perflab::Random& random, Kind kind) : kind_(kind) {
        origin_ = around(random, 0, 1000 * km);
        if (kind == Kind::city) {
            draw_city(random);
        } else if (kind == Kind::country) {
            draw_country(random);
        } else {
            draw_motorways(random);
        }
    }

    const MapTables& tables() const { return map_; }

    TraceTables drive(perflab::Random& random, std::size_t fixes) const {
        TraceTables out;
        while (out.fixes.size() < fixes) {
            out.add_trace(random, map_.schemes.size());
            const std::size_t length =
                std::min<std::size_t>(random.between(20, 140), fixes - out.fixes.size());
            const std::vector<Place>& route = routes_[random.below(routes_.size())];
            const std::uint32_t interval = kind_ == Kind::city      ? 20
                                           : kind_ == Kind::country ? 300
                                                                    : 15;
            std::uint32_t time = random.below(seconds_per_week - 150 * interval);
            Place at = around(random, route[0], kind_ == Kind::city ? km : 0);
            Place heading = turn(random, 4);
            for (std::size_t step = random.below(route.size()), end = step + length; step < end;
                 ++step) {
                if (kind_ == Kind::city) {
                    heading *= turn(random, 0.6F);
                    at += heading * double{perflab::uniform(random, 0, 0.3F * km)};
                } else if (kind_ == Kind::country) {
                    at = around(random, route[random.below(route.size())], 1.2 * km);
                } else {
                    // To and fro along the road, and off it as far as a receiver errs.
                    const std::size_t lap = step % (2 * route.size() - 2);
                    at =
                        around(random, route[lap < route.size() ? lap : 2 * route.size() - 2 - lap],
                               0.03 * km);
                }
                const bool glitch = random.one_in(200) && step + length > end;
                out.add_fix({point(glitch ? at + 80.0 * km : at), time += interval});
            }
        }
        return out;
    }

private:
    using Place = std::complex<double>;
    static constexpr double km = 100'000;

    static Place around(perflab::Random& random, Place centre, double reach) {
        return centre +
               reach * Place{perflab::uniform(random, -1, 1), perflab::uniform(random, -1, 1)};
    }

    static Place turn(perflab::Random& random, float most) {
        return std::polar<double>(1, perflab::uniform(random, -most, most));
    }

    Point point(Place place) const {
        place += origin_;
        return {static_cast<std::int32_t>(place.real()), static_cast<std::int32_t>(place.imag())};
    }

    void add_scheme(perflab::Random& random) {
        constexpr std::uint32_t hour = 3600;
        map_.schemes.push_back({4, random.between(1500, 9000), 25'000, 10});
        map_.bands.push_back({0b0011111, 7 * hour, random.between(9, 10) * hour, 200});
        map_.bands.push_back({0b0011111, random.between(15, 16) * hour, 19 * hour, 175});
        map_.bands.push_back({0b0111111, 6 * hour, 22 * hour, 100});
        map_.bands.push_back({0b1000000, 10 * hour, 18 * hour, 50});
    }

    void add_zone(perflab::Random& random, std::size_t scheme, std::uint32_t priority) {
        const std::uint32_t cents = random.between(20, 400);
        map_.zones.push_back({0,
                              static_cast<std::uint32_t>(scheme),
                              priority,
                              {cents, 2 * cents, 5 * cents},
                              random.below(12)});
    }

    // A ragged ring that stays between 0.6 and 1.4 times the radius from its centre.
    void add_blob(perflab::Random& random, Place centre, double radius, std::size_t vertices) {
        const Place step = std::polar(1.0, 2 * std::numbers::pi / static_cast<double>(vertices));
        std::vector<Point> ring;
        Place direction = turn(random, 4);
        for (double stretch = 1; ring.size() < vertices; direction *= step) {
            const double change = perflab::uniform(random, -6, 6) / static_cast<double>(vertices);
            stretch = std::clamp(stretch + change, 0.6, 1.4);
            ring.push_back(point(centre + direction * (radius * stretch)));
        }
        map_.add_ring(ring);
    }

    // Parking districts that overlap a little, under large clean-air zones with holes.
    void draw_city(perflab::Random& random) {
        for (int scheme = 0; scheme < 20; ++scheme) {
            add_scheme(random);
        }
        std::vector<int> districts(52 * 52);
        std::iota(districts.begin(), districts.end(), 0);
        perflab::shuffle(random, districts);
        for (const int district : districts) {
            const Place centre =
                around(random, Place(district % 52, district / 52) * km, 0.15 * km);
            add_zone(random, district % 52 / 13 + district / (52 * 13) * 4, random.below(3));
            add_blob(random, centre, 0.55 * km, random.between(12, 48));
            routes_.push_back({centre});
        }
        for (int zone = 0; zone < 24; ++zone) {
            const Place centre = around(random, Place(26, 26) * km, 22 * km);
            add_zone(random, 16 + zone % 4, random.below(3));
            add_blob(random, centre, 6.5 * km, 400);
            add_blob(random, centre, km, 60);
        }
    }

    // Towns far apart, each a crowd of small zones within a detailed border.
    void draw_country(perflab::Random& random) {
        for (std::size_t town = 0; town < 150; ++town) {
            const Place centre = around(random, 0, 400 * km);
            add_scheme(random);
            add_zone(random, town, 0);
            add_blob(random, centre, 4 * km, random.between(150, 400));
            std::vector<Place>& route = routes_.emplace_back();
            for (int zone = 0; zone < 20; ++zone) {
                route.push_back(around(random, centre, 4 * km));
                add_zone(random, town, random.between(1, 3));
                add_blob(random, route.back(), 0.5 * km, random.between(8, 32));
            }
        }
    }

    // Thin, winding stretches of road, whose boxes hold far more land than they do.
    void draw_motorways(perflab::Random& random) {
        for (std::size_t road = 0; road < 90; ++road) {
            add_scheme(random);
            std::vector<Place>& route = routes_.emplace_back(1, around(random, 0, 60 * km));
            Place heading = turn(random, 4);
            for (int stretch = 0; stretch < 40; ++stretch) {
                std::vector<Point> ring(2 * 15);
                for (std::size_t i = 0; i < ring.size() / 2; ++i) {
                    if (i > 0) {
                        heading *= turn(random, 0.15F);
                        route.push_back(route.back() + heading * (0.35 * km));
                    }
                    const Place verge = heading * Place(0, 0.025 * km);
                    ring[i] = point(route.back() - verge);
                    ring[ring.size() - 1 - i] = point(route.back() + verge);
                }
                add_zone(random, road, 0);
                map_.add_ring(ring);
            }
        }
    }

    Kind kind_;
    Place origin_;
    MapTables map_;
    std::vector<std::vector<Place>> routes_;  // where vehicles go
};
