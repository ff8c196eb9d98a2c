#include <memory>
#include <vector>

#include "ledger.hpp"
#include "task.hpp"
#include "track.hpp"
#include "visits.hpp"
#include "zone_map.hpp"

namespace {

class TraceBiller : public Biller {
public:
    explicit TraceBiller(const TollMap& map) : schemes_(map.schemes), zones_(map) {}

    void bill(std::span<const Trace> traces, std::span<Bill> bills) override {
        for (std::size_t i = 0; i < traces.size(); ++i) {
            bills[i] = bill_one(traces[i]);
        }
    }

private:
    Bill bill_one(const Trace& trace) const {
        const std::vector<Fix> fixes = plausible_fixes(trace.fixes);
        VisitTracker visits;
        Ledger ledger(schemes_, trace);
        Bill bill;
        for (const Fix& fix : fixes) {
            for (const Event& event : visits.advance(fix.time, zones_.zones_applying_at(fix.at))) {
                ledger.charge(zones_.zone(event.zone), event);
                ++bill.matches;
                if (event.kind == Event::Kind::entry) {
                    ++bill.entries;
                }
            }
        }
        bill.cents = ledger.total();
        bill.zones = static_cast<std::uint32_t>(visits.zones_visited());
        bill.dropped = static_cast<std::uint32_t>(trace.fixes.size() - fixes.size());
        return bill;
    }

    std::vector<Scheme> schemes_;
    ZoneMap zones_;
};

}  // namespace

std::unique_ptr<Biller> make_biller(const TollMap& map) {
    return std::make_unique<TraceBiller>(map);
}
