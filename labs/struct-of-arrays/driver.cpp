#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct LedgerDriver : perflab::Driver<Buffers> {
    std::unique_ptr<Ledger> ledger;

    void prepare() override { ledger = open_ledger(io.accounts); }

    void call() override {
        for (std::size_t i = 0; i < io.days.size(); ++i) {
            const Day day = io.days[i];
            if (day.stored != skipped) {
                ledger->store(day.stored, io.stored[i]);
            }
            io.totals[i] = day.base_rate == skipped ? 0 : ledger->pay_interest(day.base_rate);
            io.fetched[i] = day.fetched == skipped ? Account{} : ledger->fetch(day.fetched);
        }
    }
};

}  // namespace

PERFLAB_DRIVER(LedgerDriver)
