#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

// Several times as much data as any L2 cache holds.
constexpr std::size_t timed_accounts = 60'000;
constexpr std::size_t timed_days = 90;
constexpr std::uint32_t highest_rate = (1 << 19) - 1;
constexpr std::uint32_t highest_ceiling = (1 << 24) - 1;

// A long life has over 2^16 days.
constexpr std::size_t long_calls = 300;
constexpr std::size_t days_in_a_long_call = 300;
constexpr std::size_t most_days = 2000;

// The two rates add up to less than 2^-12, so an amount below 2^12 earns nothing, and none earns
// 2^12 in a day. That leaves a balance room to grow for as long as any case lasts.
constexpr std::uint32_t least_that_earns = 1 << 12;
constexpr std::uint32_t highest_balance =
    UINT32_MAX - (1 << 12) * (2 * most_days + long_calls * days_in_a_long_call);

// Untimed cases often take the ends of a range.
std::uint32_t up_to(perflab::Case& test, std::uint32_t highest) {
    return !test.timed && test.random.one_in(2) ? perflab::draw_value(test.random, 0U, highest)
                                                : test.random.between(0, highest);
}

void draw_accounts(perflab::Case& test, std::span<Account> accounts) {
    perflab::fill_bits(test.random, accounts);
    // The largest totals come when every account earns all that it can.
    const bool all_rich = !test.timed && test.random.one_in(6);
    for (Account& account : accounts) {
        if (all_rich) {
            account.balance = test.random.between(highest_ceiling, highest_balance);
            account.bonus_rate = highest_rate;
            account.ceiling = highest_ceiling;
            continue;
        }
        account.balance = up_to(test, highest_ceiling);
        account.bonus_rate = up_to(test, highest_rate);
        account.ceiling = up_to(test, highest_ceiling);
        if (!test.timed && test.random.one_in(4)) {
            account.balance =
                up_to(test, account.ceiling < least_that_earns ? UINT32_MAX : highest_balance);
        }
    }
}

std::size_t count_days(perflab::Case& test) {
    if (test.timed) {
        return timed_days;
    }
    if (test.call >= 2) {
        return days_in_a_long_call;
    }
    return test.dimension("days", 8, std::min(7'000'000 / (test.size + 1), most_days));
}

// A day may leave out any step, so that the three come in every order.
Day any_day(perflab::Case& test, std::uint32_t last_stored) {
    perflab::Random& random = test.random;
    Day day{skipped, skipped, skipped};
    if (!random.one_in(5)) {
        day.base_rate = up_to(test, highest_rate);
    }
    if (test.size == 0) {
        return day;
    }
    const auto any_number = [&] {
        return random.one_in(3) ? last_stored : up_to(test, test.size - 1);
    };
    if (!random.one_in(4)) {
        day.stored = any_number();
        last_stored = day.stored;
    }
    if (!random.one_in(5)) {
        day.fetched = any_number();
    }
    return day;
}

Day timed_day(perflab::Case& test, std::uint32_t last_stored) {
    return {.stored = test.random.below(test.size),
            .base_rate = up_to(test, highest_rate),
            .fetched = test.random.one_in(3) ? last_stored : test.random.below(test.size)};
}

class LedgerWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_accounts,
                .items = timed_accounts * timed_days,
                .edge_sizes = {31, 32, 33, 64, 129},
                // Few cases, because a solution may set up a million accounts for each.
                .small_sizes = 18,
                .largest_size = 270'000,
                .drawn_cases = 40,
                .long_lives = {19},
                .long_calls = long_calls,
                .size_name = "accounts"};
    }

    void setup(perflab::Case& test) override {
        draw_accounts(test, given.accounts.resize(test.size));
        if (!test.timed) {
            model_.assign(given.accounts.begin(), given.accounts.end());
        }
    }

    void generate(perflab::Case& test) override {
        const std::size_t count = count_days(test);
        draw_accounts(test, given.stored.resize(count));
        std::uint32_t last_stored = test.random.below(test.size);
        for (Day& day : given.days.resize(count)) {
            day = test.timed && test.size > 0 ? timed_day(test, last_stored)
                                              : any_day(test, last_stored);
            last_stored = day.stored == skipped ? last_stored : day.stored;
        }
        given.totals.resize(count);
        given.fetched.resize(count);
        if (!test.timed) {
            run_model();
        }
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (&input != &given.accounts) {
            return index;
        }
        if (&wrong != &answer.fetched || given.days[index].fetched == skipped) {
            return std::nullopt;
        }
        return given.days[index].fetched;
    }

    void check() const override {
        perflab::expect_equal(answer.totals, totals_);
        perflab::expect_equal(answer.fetched, fetched_);
    }

private:
    void run_model() {
        totals_.assign(given.days.size(), 0);
        fetched_.assign(given.days.size(), Account{});
        for (std::size_t i = 0; i < given.days.size(); ++i) {
            const Day day = given.days[i];
            if (day.stored != skipped) {
                model_[day.stored] = given.stored[i];
            }
            if (day.base_rate != skipped) {
                totals_[i] = pay_interest(day.base_rate);
            }
            if (day.fetched != skipped) {
                fetched_[i] = model_[day.fetched];
            }
        }
    }

    std::uint32_t pay_interest(std::uint32_t base_rate) {
        std::uint32_t total = 0;
        for (Account& account : model_) {
            const std::uint64_t amount = std::min(account.balance, account.ceiling);
            const auto interest =
                static_cast<std::uint32_t>(amount * (base_rate + account.bonus_rate) >> 32);
            account.balance += interest;
            total += interest;
        }
        return total;
    }

    std::vector<Account> model_;
    std::vector<std::uint32_t> totals_;
    std::vector<Account> fetched_;
};

}  // namespace

PERFLAB_WORKLOAD(LedgerWorkload)
