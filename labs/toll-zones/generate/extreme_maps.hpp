// The largest untimed checks, each of which takes one count or sum past 16 or 32 bits.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "tables.hpp"

class ExtremeMap {
public:
    // Drawn sizes stay below these, so only the plan's large shapes are extreme.
    static std::optional<ExtremeMap> of_shape(std::size_t zones, std::size_t vertices,
                                              std::size_t fixes) {
        ExtremeMap map;
        if (zones > 300 && vertices > 3) {
            map.stack_zones(zones);
        } else if (zones == 1 && (vertices >= 100'000 || fixes >= 100'000)) {
            map.add_zone(0, vertices);
            map.add_zone(0, 3);
        } else {
            return std::nullopt;
        }
        return map;
    }

    const MapTables& tables() const { return map_; }

    // One vehicle goes from each stack of zones to the next, and never waits out the grace period.
    TraceTables drive(perflab::Random& random, std::size_t fixes) const {
        TraceTables out;
        out.add_trace(random, 0);
        const std::size_t seconds = std::min<std::size_t>(seconds_per_week, fixes * grace_seconds);
        for (std::size_t fix = 0; fix < fixes; ++fix) {
            const Point corner = corner_of(fix * stacks_ / fixes);
            const auto step = static_cast<std::int32_t>(random.below(2));
            out.add_fix({{corner.x + step, corner.y + step},
                         static_cast<std::uint32_t>(fix * seconds / fixes)});
        }
        return out;
    }

private:
    static Point corner_of(std::size_t stack) {
        return {static_cast<std::int32_t>(stack % 32 * 1000 + 7),
                static_cast<std::int32_t>(stack / 32 * 1000)};
    }

    // Each zone has a scheme of its own, and scheme 65,535 is the first of its stack.
    void stack_zones(std::size_t zones) {
        for (std::size_t zone = 0; zone < zones; ++zone) {
            stacks_ = (zone + 65) / 100 + 1;
            add_zone(stacks_ - 1, 3);
        }
        --map_.zones.back().scheme;  // so that one zone gives way to another
    }

    // A triangle at the highest prices, which repeats its first vertex as often as it takes.
    void add_zone(std::size_t stack, std::size_t vertices) {
        const auto scheme = static_cast<std::uint32_t>(map_.schemes.size());
        map_.schemes.push_back({1, ~0U, ~0U, 100});
        map_.bands.push_back({127, 0, seconds_per_day, max_percent});
        map_.zones.push_back({0, scheme, 0, {max_price, max_price, max_price}, max_price});
        const Point corner = corner_of(stack);
        std::vector<Point> ring(vertices, corner);
        ring[vertices - 2].x += 60;
        ring[vertices - 1].y += 60;
        map_.add_ring(ring);
    }

    MapTables map_;
    std::size_t stacks_ = 1;
};
