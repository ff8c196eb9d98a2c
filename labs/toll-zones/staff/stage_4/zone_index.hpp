// Stage 4 has stage 3's geometry under the final billing, which allocates nothing.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "box_index.hpp"
#include "geometry.hpp"

struct Match {
    std::uint32_t fix;
    std::uint32_t zone;
};

class ZoneIndex {
public:
    static constexpr std::size_t batch_size = 128;

    explicit ZoneIndex(std::span<const Zone* const> zones) {
        std::vector<Box> boxes;
        for (const Zone* zone : zones) {
            boxes.push_back(shapes_.emplace_back(zone->rings).box());
            schemes_.push_back(zone->scheme);
        }
        boxes_ = BoxIndex(boxes);
    }

    std::span<const Match> locate(std::span<const Fix> batch) {
        matches_.clear();
        for (std::uint32_t fix = 0; fix < batch.size(); ++fix) {
            std::uint32_t settled_scheme = ~0U;
            boxes_.for_each_around(batch[fix].at, [&](std::uint32_t zone) {
                if (schemes_[zone] != settled_scheme && shapes_[zone].contains(batch[fix].at)) {
                    settled_scheme = schemes_[zone];
                    matches_.push_back({fix, zone});
                }
            });
        }
        return matches_;
    }

private:
    std::vector<Polygon> shapes_;
    std::vector<std::uint32_t> schemes_;
    BoxIndex boxes_;
    std::vector<Match> matches_;
};
