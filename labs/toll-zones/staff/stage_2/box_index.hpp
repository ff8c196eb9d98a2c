// Stage 2: each cell of a uniform grid lists the boxes that reach into it.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "geometry.hpp"

class BoxIndex {
public:
    BoxIndex() = default;
    explicit BoxIndex(const std::vector<Box>& boxes) : boxes_(boxes) {
        for (const Box& box : boxes) {
            all_.include(box);
        }
        // The grid is made coarser until it has at most 64 entries per box.
        for (side_ = 1 + 3 * static_cast<std::int64_t>(std::sqrt(boxes.size())); !fill();
             side_ /= 2) {
        }
    }

    // Visits the ID of each box that contains the point, in order.
    template <class Visit>
    void for_each_around(Point point, Visit visit) const {
        if (!all_.contains(point)) {
            return;
        }
        for (const std::uint32_t id : cells_[row(point) * side_ + column(point)]) {
            if (boxes_[id].contains(point)) {
                visit(id);
            }
        }
    }

private:
    std::int64_t column(Point p) const {
        return (p.x - all_.low().x) * side_ / (all_.high().x - all_.low().x + 1);
    }
    std::int64_t row(Point p) const {
        return (p.y - all_.low().y) * side_ / (all_.high().y - all_.low().y + 1);
    }

    bool fill() {
        cells_.assign(side_ * side_, {});
        std::size_t entries = 0;
        for (std::uint32_t id = 0; id < boxes_.size() && entries <= 64 * boxes_.size(); ++id) {
            const Box& box = boxes_[id];
            for (std::int64_t y = row(box.low()); y <= row(box.high()); ++y) {
                for (std::int64_t x = column(box.low()); x <= column(box.high()); ++x, ++entries) {
                    cells_[y * side_ + x].push_back(id);
                }
            }
        }
        return entries <= 64 * boxes_.size();
    }

    std::vector<Box> boxes_;
    Box all_;
    std::int64_t side_ = 1;
    std::vector<std::vector<std::uint32_t>> cells_;
};
