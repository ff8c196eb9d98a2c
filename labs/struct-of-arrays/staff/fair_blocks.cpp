// Groups the accounts in blocks of 64, each with a short array for every field that a day uses.
// The unused places in the last block hold no money, and so earn none.
#include <algorithm>
#include <array>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::size_t block_size = 64;

struct Block {
    std::array<std::uint32_t, block_size> balance;
    std::array<std::uint32_t, block_size> bonus_rate;
    std::array<std::uint32_t, block_size> ceiling;
};

std::uint32_t interest_on(std::uint32_t amount, std::uint32_t rate) {
    return static_cast<std::uint32_t>(std::uint64_t{amount} * rate >> 32);
}

class Bank final : public Ledger {
public:
    explicit Bank(std::span<const Account> accounts)
        : records_(accounts.size()), blocks_((accounts.size() + block_size - 1) / block_size) {
        for (std::uint32_t number = 0; number < accounts.size(); ++number) {
            store(number, accounts[number]);
        }
    }

    std::uint32_t pay_interest(std::uint32_t base_rate) override {
        std::uint32_t total = 0;
        for (Block& block : blocks_) {
            for (std::size_t i = 0; i < block_size; ++i) {
                const std::uint32_t interest = interest_on(
                    std::min(block.balance[i], block.ceiling[i]), base_rate + block.bonus_rate[i]);
                block.balance[i] += interest;
                total += interest;
            }
        }
        return total;
    }

    Account fetch(std::uint32_t number) const override {
        Account account = records_[number];
        account.balance = blocks_[number / block_size].balance[number % block_size];
        return account;
    }

    void store(std::uint32_t number, const Account& account) override {
        records_[number] = account;
        Block& block = blocks_[number / block_size];
        block.balance[number % block_size] = account.balance;
        block.bonus_rate[number % block_size] = account.bonus_rate;
        block.ceiling[number % block_size] = account.ceiling;
    }

private:
    std::vector<Account> records_;
    std::vector<Block> blocks_;
};

}  // namespace

std::unique_ptr<Ledger> open_ledger(std::span<const Account> accounts) {
    return std::make_unique<Bank>(accounts);
}
