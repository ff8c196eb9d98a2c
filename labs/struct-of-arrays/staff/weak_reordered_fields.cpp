// The three busy fields share a cache line, but the rest of each account still lies between them
// and the next account's.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

std::uint32_t interest_on(std::uint32_t amount, std::uint32_t rate) {
    return static_cast<std::uint32_t>(std::uint64_t{amount} * rate >> 32);
}

struct alignas(64) Record {
    std::uint32_t balance;
    std::uint32_t bonus_rate;
    std::uint32_t ceiling;
    std::uint32_t sort_code;
    std::uint32_t opened_on;
    std::uint32_t product;
    std::array<char, 32> holder;
    std::array<char, 56> address;
    std::array<char, 16> telephone;
};

class Bank final : public Ledger {
public:
    explicit Bank(std::span<const Account> accounts) : records_(accounts.size()) {
        for (std::uint32_t number = 0; number < accounts.size(); ++number) {
            store(number, accounts[number]);
        }
    }

    std::uint32_t pay_interest(std::uint32_t base_rate) override {
        std::uint32_t total = 0;
        for (Record& record : records_) {
            const std::uint32_t interest = interest_on(std::min(record.balance, record.ceiling),
                                                       base_rate + record.bonus_rate);
            record.balance += interest;
            total += interest;
        }
        return total;
    }

    Account fetch(std::uint32_t number) const override {
        const Record& r = records_[number];
        return {r.holder,    r.sort_code, r.opened_on,  r.balance, r.address,
                r.telephone, r.product,   r.bonus_rate, r.ceiling};
    }

    void store(std::uint32_t number, const Account& a) override {
        records_[number] = {a.balance, a.bonus_rate, a.ceiling, a.sort_code, a.opened_on,
                            a.product, a.holder,     a.address, a.telephone};
    }

private:
    std::vector<Record> records_;
};

}  // namespace

std::unique_ptr<Ledger> open_ledger(std::span<const Account> accounts) {
    return std::make_unique<Bank>(accounts);
}
