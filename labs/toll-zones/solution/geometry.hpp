// Exact plane geometry on integer coordinates.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "task.hpp"

// The smallest upright rectangle around some points, edges included.
class Box {
public:
    void include(Point point);
    void include(const Box& other);

    bool contains(Point point) const {
        return point.x >= low_.x && point.x <= high_.x && point.y >= low_.y && point.y <= high_.y;
    }

    Point low() const { return low_; }
    Point high() const { return high_; }

private:
    using Limits = std::numeric_limits<std::int32_t>;

    // It starts empty.
    Point low_{Limits::max(), Limits::max()};
    Point high_{Limits::min(), Limits::min()};
};

enum class Side { left, on_line, right };

struct Segment {
    Point from;
    Point to;

    // Where the point lies for someone who looks from `from` towards `to`.
    Side side_of(Point point) const;
    bool contains(Point point) const;
    // Whether a ray from the point towards +x crosses it. The lower end counts and the upper does
    // not, so a ray through a vertex is counted once if the ring passes it, and else not at all or
    // twice.
    bool crosses_ray_from(Point point) const;
};

enum class Location { outside, boundary, inside };

class Ring {
public:
    explicit Ring(const std::vector<Point>& vertices);

    const Box& box() const { return box_; }
    Location locate(Point point) const;

private:
    std::vector<Point> vertices_;
    Box box_;
};

// The points that lie on one of the rings, or inside an odd number of them.
class Polygon {
public:
    explicit Polygon(const std::vector<std::vector<Point>>& rings);

    const Box& box() const { return box_; }
    bool contains(Point point) const;

private:
    std::vector<Ring> rings_;
    Box box_;
};

std::uint64_t squared_distance(Point a, Point b);
