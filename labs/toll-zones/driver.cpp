#include "perflab/driver.hpp"

#include <memory>
#include <vector>

#include "buffers.hpp"

namespace {

template <class T>
std::span<const T> take(const T*& next, std::size_t count) {
    next += count;
    return {next - count, count};
}

class LabDriver : public perflab::Driver<Buffers> {
public:
    void prepare() override {
        const Band* band = io.bands.data();
        for (const SchemeRow& row : io.schemes) {
            const std::span bands = take(band, row.bands);
            map_.schemes.push_back(
                {{bands.begin(), bands.end()}, row.daily_cap, row.weekly_cap, row.permit_percent});
        }
        const std::uint32_t* ring_size = io.ring_sizes.data();
        const Point* vertex = io.vertices.data();
        for (const ZoneRow& row : io.zones) {
            map_.zones.push_back(
                {{}, row.scheme, row.priority, row.entry_cents, row.cents_per_minute});
            for (const std::uint32_t size : take(ring_size, row.rings)) {
                const std::span ring = take(vertex, size);
                map_.zones.back().rings.emplace_back(ring.begin(), ring.end());
            }
        }
        biller_ = make_biller(map_);
    }

    void call() override {
        traces_.clear();
        const Permit* permit = io.permits.data();
        const Fix* fix = io.fixes.data();
        for (const TraceRow& row : io.traces) {
            traces_.push_back({row.vehicle, take(permit, row.permits), take(fix, row.fixes)});
        }
        biller_->bill(traces_, io.bills);
    }

private:
    TollMap map_;
    std::unique_ptr<Biller> biller_;
    std::vector<Trace> traces_;
};

}  // namespace

PERFLAB_DRIVER(LabDriver)
