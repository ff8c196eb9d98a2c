// Stage 1: the boxes are packed side by side, and tested 32 at a time without a branch.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry.hpp"

class BoxIndex {
public:
    BoxIndex() = default;
    explicit BoxIndex(const std::vector<Box>& boxes) : blocks_((boxes.size() + 31) / 32) {
        for (std::size_t id = 0; id < 32 * blocks_.size(); ++id) {
            const Box box = id < boxes.size() ? boxes[id] : Box();
            Block& block = blocks_[id / 32];
            block.left[id % 32] = box.low().x;
            block.right[id % 32] = box.high().x;
            block.bottom[id % 32] = box.low().y;
            block.top[id % 32] = box.high().y;
        }
    }

    // Visits the ID of each box that contains the point, in order.
    template <class Visit>
    void for_each_around(Point point, Visit visit) const {
        for (std::uint32_t first = 0; const Block& block : blocks_) {
            int hits = 0;
            for (std::size_t i = 0; i < 32; ++i) {
                hits += block.contains(i, point);
            }
            for (std::uint32_t i = 0; hits > 0; ++i) {
                if (block.contains(i, point)) {
                    visit(first + i);
                    --hits;
                }
            }
            first += 32;
        }
    }

private:
    struct alignas(64) Block {
        std::array<std::int32_t, 32> left, right, bottom, top;

        bool contains(std::size_t i, Point p) const {
            return (left[i] <= p.x) & (p.x <= right[i]) & (bottom[i] <= p.y) & (p.y <= top[i]);
        }
    };

    std::vector<Block> blocks_;
};
