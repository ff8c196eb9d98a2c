#include "geometry.hpp"

#include <algorithm>

void Box::include(Point point) {
    low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
    high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
}

void Box::include(const Box& other) {
    include(other.low_);
    include(other.high_);
}

Side Segment::side_of(Point point) const {
    // Each difference is below 2^30, so the products fit in 64 bits. A double would round them.
    const std::int64_t along_x = to.x - from.x;
    const std::int64_t along_y = to.y - from.y;
    const std::int64_t cross = along_x * (point.y - from.y) - along_y * (point.x - from.x);
    if (cross == 0) {
        return Side::on_line;
    }
    return cross > 0 ? Side::left : Side::right;
}

bool Segment::contains(Point point) const {
    Box box;
    box.include(from);
    box.include(to);
    return box.contains(point) && side_of(point) == Side::on_line;
}

bool Segment::crosses_ray_from(Point point) const {
    if (from.y <= point.y && point.y < to.y) {
        return side_of(point) == Side::left;
    }
    if (to.y <= point.y && point.y < from.y) {
        return side_of(point) == Side::right;
    }
    return false;
}

Ring::Ring(const std::vector<Point>& vertices) {
    for (const Point vertex : vertices) {
        box_.include(vertex);
    }
    while (slab_of(box_.high().y) > std::min<std::size_t>(vertices.size() / 2, 64)) {
        ++shift_;
    }
    slabs_.resize(slab_of(box_.high().y) + 1);
    for (Point from = vertices.back(); const Point to : vertices) {
        const auto [bottom, top] = std::minmax(from.y, to.y);
        for (std::size_t slab = slab_of(bottom); slab <= slab_of(top); ++slab) {
            slabs_[slab].push_back({from, to});
        }
        from = to;
    }
}

Location Ring::locate(Point point) const {
    if (!box_.contains(point)) {
        return Location::outside;
    }
    bool inside = false;
    for (const Segment& edge : slabs_[slab_of(point.y)]) {
        if (edge.contains(point)) {
            return Location::boundary;
        }
        if (edge.crosses_ray_from(point)) {
            inside = !inside;
        }
    }
    return inside ? Location::inside : Location::outside;
}

Polygon::Polygon(const std::vector<std::vector<Point>>& rings) {
    for (const std::vector<Point>& vertices : rings) {
        rings_.emplace_back(vertices);
        box_.include(rings_.back().box());
    }
}

bool Polygon::contains(Point point) const {
    bool inside = false;
    for (const Ring& ring : rings_) {
        switch (ring.locate(point)) {
            case Location::boundary:
                return true;
            case Location::inside:
                inside = !inside;
                break;
            case Location::outside:
                break;
        }
    }
    return inside;
}

std::uint64_t squared_distance(Point a, Point b) {
    const std::int64_t across = a.x - b.x;
    const std::int64_t up = a.y - b.y;
    return static_cast<std::uint64_t>(across * across + up * up);
}
