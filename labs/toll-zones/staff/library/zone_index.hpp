// The geometry done with GEOS's C API: an STRtree over prepared polygons, all built off the clock.
// The billing is that of the staff's best.
#pragma once

#include <geos_c.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "task.hpp"

struct Match {
    std::uint32_t fix;
    std::uint32_t zone;
};

class ZoneIndex {
public:
    static constexpr std::size_t batch_size = 128;

    explicit ZoneIndex(std::span<const Zone* const> zones) {
        entries_.reserve(zones.size());
        for (const Zone* zone : zones) {
            GEOSGeometry* const shape = shape_of(*zone);
            entries_.push_back({shape, GEOSPrepare_r(geos_, shape), zone->scheme});
            GEOSSTRtree_insert_r(geos_, tree_, shape, &entries_.back());
            // A prepared geometry builds its own index when it is asked for the second time.
            for (int asked = 0; asked < 2; ++asked) {
                contains(entries_.back(), Spot(geos_, zone->rings[0][0]));
            }
        }
        const Fix first{};
        locate({&first, 1});  // which builds the tree
    }
    ZoneIndex(const ZoneIndex&) = delete;
    ~ZoneIndex() {
        GEOSSTRtree_destroy_r(geos_, tree_);
        for (const Entry& entry : entries_) {
            GEOSPreparedGeom_destroy_r(geos_, entry.prepared);
            GEOSGeom_destroy_r(geos_, entry.shape);
        }
        GEOS_finish_r(geos_);
    }

    std::span<const Match> locate(std::span<const Fix> batch) {
        const auto note = [](void* entry, void* list) {
            static_cast<std::vector<Entry*>*>(list)->push_back(static_cast<Entry*>(entry));
        };
        matches_.clear();
        for (std::uint32_t fix = 0; fix < batch.size(); ++fix) {
            const Spot spot(geos_, batch[fix].at);
            candidates_.clear();
            GEOSSTRtree_query_r(geos_, tree_, spot.geometry, note, &candidates_);
            std::ranges::sort(candidates_);
            std::uint32_t settled_scheme = ~0U;
            for (const Entry* entry : candidates_) {
                if (entry->scheme != settled_scheme && contains(*entry, spot)) {
                    settled_scheme = entry->scheme;
                    matches_.push_back({fix, static_cast<std::uint32_t>(entry - entries_.data())});
                }
            }
        }
        return matches_;
    }

private:
    struct Entry {
        GEOSGeometry* shape;
        const GEOSPreparedGeometry* prepared;
        std::uint32_t scheme;
    };

    struct Spot {
        Spot(GEOSContextHandle_t context, Point point)
            : geos(context), at(point), geometry(GEOSGeom_createPointFromXY_r(geos, at.x, at.y)) {}
        Spot(const Spot&) = delete;
        ~Spot() { GEOSGeom_destroy_r(geos, geometry); }

        GEOSContextHandle_t geos;
        Point at;
        GEOSGeometry* geometry;
    };

    bool contains(const Entry& entry, const Spot& spot) const {
#if GEOS_VERSION_MAJOR * 100 + GEOS_VERSION_MINOR >= 312
        return GEOSPreparedIntersectsXY_r(geos_, entry.prepared, spot.at.x, spot.at.y) == 1;
#else
        return GEOSPreparedIntersects_r(geos_, entry.prepared, spot.geometry) == 1;
#endif
    }

    // Each ring is a part of its own. The prepared test counts crossings over all of them.
    GEOSGeometry* shape_of(const Zone& zone) const {
        std::vector<GEOSGeometry*> parts;
        for (const std::vector<Point>& ring : zone.rings) {
            GEOSCoordSequence* const points = GEOSCoordSeq_create_r(geos_, ring.size() + 1, 2);
            for (std::size_t i = 0; i <= ring.size(); ++i) {
                GEOSCoordSeq_setXY_r(geos_, points, i, ring[i % ring.size()].x,
                                     ring[i % ring.size()].y);
            }
            parts.push_back(GEOSGeom_createPolygon_r(
                geos_, GEOSGeom_createLinearRing_r(geos_, points), nullptr, 0));
        }
        return GEOSGeom_createCollection_r(geos_, GEOS_MULTIPOLYGON, parts.data(), parts.size());
    }

    GEOSContextHandle_t geos_ = GEOS_init_r();
    GEOSSTRtree* tree_ = GEOSSTRtree_create_r(geos_, 10);
    std::vector<Entry> entries_;
    std::vector<Entry*> candidates_;
    std::vector<Match> matches_;
};
