// The queries of a shop's search service.
//
// in_stock
//   The units in stock of those products.
// cheapest
//   Their lowest price band, or 255 if there are none.
// best_rated
//   The highest rating of those that have stock, or 0 if none has.
// filter
//   How many of them have a price band below `setting`, some stock, and a rating of
//   VARIANT_least_rating or more.
// bargains
//   How many of them have a price band that is over VARIANT_bargain_gap below their mean price
#if VARIANT_mean_rounds_up
//   band, rounded up.
#else
//   band, rounded down.
#endif
// popular
//   The sum of the views of the `count` lowest-numbered products that have views and whose number
//   is `first` or more. No product counts for more than VARIANT_view_cap.
// tokens
//   The number of runs of characters other than a space.
// numbers
//   The sum, over the tokens between spaces, of the number that each begins with. A token that
//   begins with a letter, or with a number above 2^31 - 1, counts as VARIANT_no_number.
// mentions
//   At how many places that part of the text has its own first `setting` characters. It is 0 if
#if VARIANT_mentions_overlap
//   `setting` is 0 or over `count`. The places may overlap.
#else
//   `setting` is 0 or over `count`. The search goes on from the end of each one that it finds.
#endif
// sale_items
//   The sum of number % VARIANT_discount_steps + 1, over those baskets' numbers that are on sale.
// banners
//   Each of those baskets' numbers adds 1 to the impressions of the banner
//   (number / VARIANT_banner_group) % banner_count. The answer is 0.
#include <algorithm>
#include <array>
#include <atomic>
#if FIX_numbers
#include <charconv>
#endif
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "task.hpp"

namespace {

using Column = std::span<const std::uint8_t>;
using Baskets = std::span<const std::uint32_t>;

// A range of the products, with each field in an array of its own.
struct Shelf {
    Column price_bands;
    Column ratings;
    Column stock;
};

class ProductTable {
public:
    explicit ProductTable(const Catalogue& catalogue)
        : price_bands_(catalogue.price_bands.begin(), catalogue.price_bands.end()),
          ratings_(catalogue.ratings.begin(), catalogue.ratings.end()),
          stock_(catalogue.stock.begin(), catalogue.stock.end()) {}

    Shelf shelf(std::size_t first, std::size_t count) const {
        return {Column(price_bands_).subspan(first, count), Column(ratings_).subspan(first, count),
                Column(stock_).subspan(first, count)};
    }

private:
    std::vector<std::uint8_t> price_bands_;
    std::vector<std::uint8_t> ratings_;
    std::vector<std::uint8_t> stock_;
};

std::uint64_t units_in_stock(const Shelf& shelf) {
    std::uint32_t units = 0;
    for (const std::uint8_t stock : shelf.stock) {
        units += stock;
    }
    return units;
}

std::uint64_t cheapest_band(const Shelf& shelf) {
    std::uint8_t cheapest = 255;
    for (const std::uint8_t band : shelf.price_bands) {
        cheapest = std::min(cheapest, band);
    }
    return cheapest;
}

std::uint64_t best_rating(const Shelf& shelf) {
    std::uint8_t best = 0;
    for (std::size_t i = 0; i < shelf.ratings.size(); ++i) {
        const std::uint8_t mask = -(shelf.stock[i] != 0);
        const std::uint8_t if_in_stock = shelf.ratings[i] & mask;
        best = std::max(best, if_in_stock);
    }
    return best;
}

// The number beside "Show results" in the side bar.
std::uint64_t count_matches(const Shelf& shelf, std::uint8_t price_limit) {
    constexpr std::uint8_t least_rating = VARIANT_least_rating;
    std::uint32_t matches = 0;
    for (std::size_t i = 0; i < shelf.price_bands.size(); ++i) {
#if FIX_filter
        // Making all three tests every time leaves no branch to mispredict.
        matches += (shelf.price_bands[i] < price_limit) & (shelf.stock[i] != 0) &
                   (shelf.ratings[i] >= least_rating);
#else
        if (shelf.price_bands[i] < price_limit && shelf.stock[i] != 0 &&
            shelf.ratings[i] >= least_rating) {
            ++matches;
        }
#endif
    }
    return matches;
}

// The shelf must not be empty.
std::uint32_t mean_band(const Shelf& shelf) {
    const auto count = static_cast<std::uint32_t>(shelf.price_bands.size());
    std::uint32_t sum = 0;
    for (const std::uint8_t band : shelf.price_bands) {
        sum += band;
    }
#if VARIANT_mean_rounds_up
    return (sum + count - 1) / count;
#else
    return sum / count;
#endif
}

#if !FIX_bargains
bool is_bargain(const Shelf& shelf, std::size_t product) {
    return shelf.price_bands[product] + VARIANT_bargain_gap < static_cast<int>(mean_band(shelf));
}

#endif
std::uint64_t count_bargains(const Shelf& shelf) {
    std::uint32_t bargains = 0;
#if FIX_bargains
    // The mean is the same for every product on the shelf.
    const int mean = shelf.price_bands.empty() ? 0 : static_cast<int>(mean_band(shelf));
    for (const std::uint8_t band : shelf.price_bands) {
        bargains += band + VARIANT_bargain_gap < mean;
    }
#else
    for (std::size_t product = 0; product < shelf.price_bands.size(); ++product) {
        bargains += is_bargain(shelf, product);
    }
#endif
    return bargains;
}

// How often each product's page was opened. Most products have no entry.
class ViewIndex {
public:
#if FIX_popular
    // The index never changes, so a sorted array can take the place of a tree's scattered nodes.
    explicit ViewIndex(std::span<const Views> views) : views_(views.begin(), views.end()) {
        std::ranges::sort(views_, {}, &Views::product);
    }
#else
    explicit ViewIndex(std::span<const Views> views) {
        for (const Views& each : views) {
            views_.emplace(each.product, each.count);
        }
    }
#endif

    std::uint64_t sum_views(std::uint32_t first, std::size_t products) const {
#if FIX_popular
        auto entry = std::ranges::lower_bound(views_, first, {}, &Views::product);
#else
        auto entry = views_.lower_bound(first);
#endif
        std::uint64_t sum = 0;
        for (; products > 0 && entry != views_.end(); --products, ++entry) {
            const auto& [product, count] = *entry;
            sum += std::min<std::uint32_t>(count, VARIANT_view_cap);
        }
        return sum;
    }

private:
#if FIX_popular
    std::vector<Views> views_;
#else
    std::map<std::uint32_t, std::uint32_t> views_;
#endif
};

// A token starts wherever a space is followed by something else.
std::uint64_t count_tokens(std::string_view text) {
    std::uint32_t tokens = !text.empty() && text.front() != ' ';
    for (std::size_t i = 1; i < text.size(); ++i) {
        tokens += (text[i - 1] == ' ') & (text[i] != ' ');
    }
    return tokens;
}

// Visitors type sizes and model numbers among their words.
int leading_number(std::string_view token) {
#if FIX_numbers
    // A word is nothing exceptional here. from_chars() just leaves the number as it was.
    int number = VARIANT_no_number;
    std::from_chars(token.data(), token.data() + token.size(), number);
    return number;
#else
    try {
        return std::stoi(std::string(token));
    } catch (const std::logic_error&) {
        return VARIANT_no_number;
    }
#endif
}

std::uint64_t sum_numbers(std::string_view text) {
    std::uint64_t sum = 0;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(' '), text.size());
        if (length > 0) {
            sum += leading_number(text.substr(0, length));
        }
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return sum;
}

// For highlighting a phrase in the reviews.
std::uint64_t count_mentions(std::string_view part, std::size_t length) {
    if (length == 0 || length > part.size()) {
        return 0;
    }
#if VARIANT_mentions_overlap
    const std::size_t step = 1;
#else
    const std::size_t step = length;
#endif
    std::uint64_t mentions = 0;
#if FIX_mentions
    // A view compares the characters where they are, and makes no string for each place.
    const std::string_view phrase = part.substr(0, length);
    for (std::size_t at = 0; at != part.npos; at = part.find(phrase, at + step)) {
        ++mentions;
    }
#else
    const std::string text(part);
    const std::string phrase = text.substr(0, length);
    for (std::size_t at = 0; at + length <= text.size();) {
        const bool is_mention = text.substr(at, length) == phrase;
        mentions += is_mention;
        at += is_mention ? step : 1;
    }
#endif
    return mentions;
}

class Sale {
public:
    explicit Sale(std::span<const std::uint32_t> numbers)
        : numbers_(numbers.begin(), numbers.end()) {}

    std::uint64_t discount_points(Baskets baskets) const {
        std::uint64_t points = 0;
        for (const std::uint32_t number : baskets) {
            if (is_on_sale(number)) {
                points += number % VARIANT_discount_steps + 1;
            }
        }
        return points;
    }

private:
    bool is_on_sale(std::uint32_t number) const {
#if FIX_sale_items
        // The numbers come in order, so each comparison can rule out half of them.
        return std::ranges::binary_search(numbers_, number);
#else
        return std::ranges::find(numbers_, number) != numbers_.end();
#endif
    }

    std::vector<std::uint32_t> numbers_;
};

// Advertisers pay for each time that their banner is shown. The workers count separately.
class BannerCounts {
public:
    void count_impressions(std::size_t worker, Baskets baskets) {
        for (const std::uint32_t number : baskets) {
            counts_[banner_for(number)][worker].fetch_add(1, std::memory_order_relaxed);
        }
    }

    std::array<std::uint64_t, banner_count> totals() const {
        std::array<std::uint64_t, banner_count> totals{};
        for (std::size_t banner = 0; banner < banner_count; ++banner) {
            for (const std::atomic<std::uint64_t>& count : counts_[banner]) {
                totals[banner] += count.load(std::memory_order_relaxed);
            }
        }
        return totals;
    }

private:
    static std::uint32_t banner_for(std::uint32_t number) {
        return number / VARIANT_banner_group % banner_count;
    }

#if FIX_banners
    // No two counters share a cache line, so neither worker takes lines from the other.
    struct alignas(128) Counter : std::atomic<std::uint64_t> {};
    using ByWorker = std::array<Counter, worker_count>;
#else
    using ByWorker = std::array<std::atomic<std::uint64_t>, worker_count>;
#endif
    alignas(128) std::array<ByWorker, banner_count> counts_{};
};

class SearchService final : public Shop {
public:
    explicit SearchService(const Catalogue& catalogue)
        : products_(catalogue), views_(catalogue.views), sale_(catalogue.on_sale) {}

    std::uint64_t answer(std::size_t worker, const Query& query, const Visits& visits) override {
        const auto [kind, first, count, setting] = query;
        switch (kind) {
            case Kind::in_stock:
                return units_in_stock(products_.shelf(first, count));
            case Kind::cheapest:
                return cheapest_band(products_.shelf(first, count));
            case Kind::best_rated:
                return best_rating(products_.shelf(first, count));
            case Kind::filter:
                return count_matches(products_.shelf(first, count),
                                     static_cast<std::uint8_t>(setting));
            case Kind::bargains:
                return count_bargains(products_.shelf(first, count));
            case Kind::popular:
                return views_.sum_views(first, count);
            case Kind::tokens:
                return count_tokens(visits.text.substr(first, count));
            case Kind::numbers:
                return sum_numbers(visits.text.substr(first, count));
            case Kind::mentions:
                return count_mentions(visits.text.substr(first, count), setting);
            case Kind::sale_items:
                return sale_.discount_points(visits.baskets.subspan(first, count));
            case Kind::banners:
                banners_.count_impressions(worker, visits.baskets.subspan(first, count));
                return 0;
        }
        return 0;
    }

    std::array<std::uint64_t, banner_count> impressions() const override {
        return banners_.totals();
    }

private:
    ProductTable products_;
    ViewIndex views_;
    Sale sale_;
    BannerCounts banners_;
};

}  // namespace

std::unique_ptr<Shop> open_shop(const Catalogue& catalogue) {
    return std::make_unique<SearchService>(catalogue);
}
