// Keeps the accounts whole, with a vector beside them for each field that a day uses. Only the
// balance in its own vector is up to date.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

class Bank : public Ledger {
public:
    explicit Bank(std::span<const Account> accounts) : accounts_(accounts.begin(), accounts.end()) {
        for (const Account& account : accounts) {
            balances_.push_back(account.balance);
            bonus_rates_.push_back(account.bonus_rate);
            ceilings_.push_back(account.ceiling);
        }
    }

    std::uint32_t pay_interest(std::uint32_t base_rate) override {
        std::uint32_t total = 0;
        for (std::size_t i = 0; i < balances_.size(); ++i) {
            const std::uint64_t amount = std::min(balances_[i], ceilings_[i]);
            const auto interest =
                static_cast<std::uint32_t>(amount * (base_rate + bonus_rates_[i]) >> 32);
            balances_[i] += interest;
            total += interest;
        }
        return total;
    }

    Account fetch(std::uint32_t number) const override {
        Account account = accounts_[number];
        account.balance = balances_[number];
        return account;
    }

    void store(std::uint32_t number, const Account& account) override {
        accounts_[number] = account;
        balances_[number] = account.balance;
        bonus_rates_[number] = account.bonus_rate;
        ceilings_[number] = account.ceiling;
    }

private:
    std::vector<Account> accounts_;
    std::vector<std::uint32_t> balances_;
    std::vector<std::uint32_t> bonus_rates_;
    std::vector<std::uint32_t> ceilings_;
};

}  // namespace

std::unique_ptr<Ledger> open_ledger(std::span<const Account> accounts) {
    return std::make_unique<Bank>(accounts);
}
