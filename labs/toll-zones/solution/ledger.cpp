#include "ledger.hpp"

#include "tariff.hpp"

Ledger::Ledger(const std::vector<Scheme>& schemes, const Trace& trace)
    : schemes_(schemes), vehicle_(trace.vehicle), permits_(trace.permits) {}

void Ledger::charge(const Zone& zone, const Event& event) {
    const Scheme& scheme = schemes_[zone.scheme];
    const Moment moment = Moment::at(event.time);
    Account& account = accounts_.try_emplace(zone.scheme, zone.scheme, scheme).first->second;
    switch (event.kind) {
        case Event::Kind::entry:
            account.add(moment, entry_charge(zone, scheme, vehicle_, moment));
            break;
        case Event::Kind::stay:
            account.add(moment, stay_charge(zone, scheme, event.seconds, moment));
            break;
        case Event::Kind::comeback:
            break;
    }
}

std::uint64_t Ledger::total() const {
    std::uint64_t cents = 0;
    for (const auto& [scheme, account] : accounts_) {
        cents += account.due(permits_);
    }
    return cents;
}
