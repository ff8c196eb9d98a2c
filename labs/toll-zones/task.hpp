// README.md has the specification.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

inline constexpr std::int32_t max_coordinate = (1 << 29) - 1;  // and the least is its negative
inline constexpr std::uint32_t seconds_per_day = 86'400;
inline constexpr std::uint32_t seconds_per_week = 7 * seconds_per_day;
inline constexpr std::uint32_t max_speed = 7000;  // centimetres per second
inline constexpr std::uint32_t grace_seconds = 600;
inline constexpr std::uint32_t max_price = 1'000'000;  // for each of a zone's prices
inline constexpr std::uint32_t max_percent = 1000;

// In centimetres.
struct Point {
    std::int32_t x;
    std::int32_t y;
};

enum class VehicleClass : std::uint32_t { car, van, lorry };

// Part of the week in which a scheme charges.
struct Band {
    std::uint32_t days;   // bit 0 is Monday, and bit 6 is Sunday
    std::uint32_t from;   // the second of the day at which it begins
    std::uint32_t until;  // the first second after it; from <= until <= seconds_per_day
    std::uint32_t percent;
};

// A group of zones with one timetable, and caps in common.
struct Scheme {
    std::vector<Band> bands;       // at most 100
    std::uint32_t daily_cap;       // in cents
    std::uint32_t weekly_cap;      // in cents
    std::uint32_t permit_percent;  // what the holder of a permit pays, at most 100
};

struct Zone {
    // One or more, each of three or more vertices. The last vertex is joined to the first.
    std::vector<std::vector<Point>> rings;
    std::uint32_t scheme;  // its index in TollMap::schemes
    std::uint32_t priority;
    std::array<std::uint32_t, 3> entry_cents;  // by vehicle class
    std::uint32_t cents_per_minute;
};

// It has at most 100,000 schemes, 100,000 zones and 1,000,000 vertices.
struct TollMap {
    std::vector<Scheme> schemes;
    std::vector<Zone> zones;
};

// One position from a vehicle's GPS receiver.
struct Fix {
    Point at;
    std::uint32_t time;  // seconds since the start of Monday, below seconds_per_week
};

struct Permit {
    std::uint32_t scheme;  // its index in TollMap::schemes
    std::uint32_t days;    // as in a Band
};

struct Trace {
    VehicleClass vehicle;
    std::span<const Permit> permits;  // at most 100, in any order
    std::span<const Fix> fixes;       // at most 1,000,000
};

struct Bill {
    std::uint64_t cents = 0;
    std::uint32_t entries = 0;
    std::uint32_t matches = 0;  // over all kept fixes, the number of zones that apply
    std::uint32_t zones = 0;    // the number of different zones that ever apply
    std::uint32_t dropped = 0;  // fixes
};

class Biller {
public:
    virtual ~Biller() = default;
    // Overwrites one bill for each trace. No trace or call affects another.
    virtual void bill(std::span<const Trace> traces, std::span<Bill> bills) = 0;
};

// This is not timed. `map` outlives the result.
std::unique_ptr<Biller> make_biller(const TollMap& map);
