#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "ledger.hpp"
#include "task.hpp"
#include "zone_index.hpp"

namespace {

// In this order, the zone that applies in a scheme is the first that contains the point.
std::vector<const Zone*> by_scheme_and_rank(const TollMap& map) {
    std::vector<const Zone*> zones;
    for (const Zone& zone : map.zones) {
        zones.push_back(&zone);
    }
    std::ranges::stable_sort(
        zones, {}, [](const Zone* zone) { return std::pair(zone->scheme, ~zone->priority); });
    return zones;
}

bool can_follow(const Fix& earlier, const Fix& later) {
    const std::int64_t across = later.at.x - earlier.at.x;
    const std::int64_t up = later.at.y - earlier.at.y;
    const std::uint64_t reach = max_speed * (later.time - earlier.time);
    return later.time > earlier.time &&
           static_cast<std::uint64_t>(across * across + up * up) <= reach * reach;
}

class BatchBiller : public Biller {
public:
    explicit BatchBiller(const TollMap& map)
        : zones_(by_scheme_and_rank(map)), index_(zones_), ledger_(zones_, map.schemes) {}

    void bill(std::span<const Trace> traces, std::span<Bill> bills) override {
        std::ranges::transform(traces, bills.begin(),
                               [&](const Trace& each) { return bill_one(each); });
    }

private:
    Bill bill_one(const Trace& trace) {
        ledger_.begin(trace);
        std::array<Fix, ZoneIndex::batch_size> batch;
        std::uint32_t kept = 0;
        const Fix* last = nullptr;
        for (auto next = trace.fixes.begin(); next != trace.fixes.end();) {
            std::uint32_t count = 0;
            for (; count < batch.size() && next != trace.fixes.end(); ++next) {
                if (last == nullptr || can_follow(*last, *next)) {
                    last = &*next;
                    batch[count++] = *next;
                }
            }
            for (const Match match : index_.locate({batch.data(), count})) {
                ledger_.match(match.zone, kept + match.fix + 1, batch[match.fix].time);
            }
            kept += count;
        }
        Bill bill = ledger_.finish();
        bill.dropped = static_cast<std::uint32_t>(trace.fixes.size()) - kept;
        return bill;
    }

    std::vector<const Zone*> zones_;
    ZoneIndex index_;
    Ledger ledger_;
};

}  // namespace

std::unique_ptr<Biller> make_biller(const TollMap& map) {
    return std::make_unique<BatchBiller>(map);
}
