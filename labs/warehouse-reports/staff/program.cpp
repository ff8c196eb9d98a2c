// The reports of a warehouse. Sums are modulo 2^64.
//
// turnover
//   The units sold on those days, over all product lines.
// best_line
//   Of the first `setting` product lines, the one that sold most on those days: its units times
#if VARIANT_last_line
//   2^32, plus its column. Of equal lines, the last.
#else
//   2^32, plus its column. Of equal lines, the first.
#endif
// backlog
//   The units in those orders, leaving out the customer `setting`. No order counts for more than
#if VARIANT_newest_first
//   VARIANT_order_cap. The earliest `due` is the most urgent, and then the highest number.
#else
//   VARIANT_order_cap. The earliest `due` is the most urgent, and then the lowest number.
#endif
// reorder
//   The units that those products hold as safety stock. For each, that is its reorder level plus
//   `setting` plus VARIANT_spare_units, or all of its stock if that is less.
// picked
//   The sum of the scans' quantities.
// busy_aisles
//   The number of scans whose aisle is `setting` or lower.
// packing
//   What it costs to pack each scan's quantity by itself, in as many of the largest carton as it
//   fills, then of the next, and so on. See carton_types.
// quote
//   The sum of each scan's quantity times its price, plus VARIANT_handling_fee for each scan. The
//   price's place in the list is (serial + `setting`) modulo the list's length.
// on_hand
//   The units in the bins that were scanned, once for each scan. A place without a bin counts
//   as VARIANT_missing_bin.
// repeats
#if VARIANT_repeats_by_units
//   The sum of the quantities of the scans whose serial an earlier scan of this request had.
#else
//   The number of scans whose serial an earlier scan of this request had.
#endif
#include <algorithm>
#include <array>
#include <cstdlib>
#include <list>
#include <new>
#include <unordered_map>
#include <vector>

#include "task.hpp"

namespace {

using Scans = std::span<const Scan>;

// The units sold, by day and product line.
class SalesHistory {
public:
    SalesHistory(std::span<const std::uint16_t> units, std::size_t lines)
        : units_(units.begin(), units.end()), lines_(lines) {}

    std::uint64_t turnover(std::size_t first_day, std::size_t days) const {
        std::uint64_t sum = 0;
        for (std::size_t day = first_day; day < first_day + days; ++day) {
            // Adding a day in blocks keeps the narrow sum from overflowing.
            for (std::size_t start = 0; start < lines_; start += block) {
                std::uint32_t part = 0;
                for (std::size_t line = start; line < std::min(start + block, lines_); ++line) {
                    part += sold(day, line);
                }
                sum += part;
            }
        }
        return sum;
    }

    std::uint64_t best_line(std::size_t first_day, std::size_t days, std::size_t lines) const {
#if FIX_best_line
        // A day's figures lie side by side, so add a whole row at a time.
        std::vector<std::uint32_t> sums(lines);
        for (std::size_t day = first_day; day < first_day + days; ++day) {
            for (std::size_t line = 0; line < lines; ++line) {
                sums[line] += sold(day, line);
            }
        }
#endif
        std::uint32_t most = 0;
        std::size_t best = 0;
        for (std::size_t line = 0; line < lines; ++line) {
#if FIX_best_line
            const std::uint32_t sum = sums[line];
#else
            std::uint32_t sum = 0;
            for (std::size_t day = first_day; day < first_day + days; ++day) {
                sum += sold(day, line);
            }
#endif
#if VARIANT_last_line
            const bool is_better = sum >= most;
#else
            const bool is_better = sum > most;
#endif
            if (is_better) {
                most = sum;
                best = line;
            }
        }
        return std::uint64_t{most} << 32 | best;
    }

private:
    static constexpr std::size_t block = 65'536;

    std::uint16_t sold(std::size_t day, std::size_t line) const {
        return units_[day * lines_ + line];
    }

    std::vector<std::uint16_t> units_;
    std::size_t lines_;
};

// The open orders, with the most urgent first.
class OrderBook {
public:
    explicit OrderBook(std::span<const Order> orders) : orders_(orders.begin(), orders.end()) {
#if FIX_backlog
        std::ranges::sort(orders_, is_more_urgent);
#else
        orders_.sort(is_more_urgent);
#endif
    }

    std::uint64_t backlog(std::size_t count, std::uint32_t left_out) const {
        std::uint64_t units = 0;
        auto order = orders_.begin();
        for (std::size_t seen = 0; seen < count; ++seen, ++order) {
            const unsigned capped = std::min<unsigned>(order->quantity, VARIANT_order_cap);
            units += capped * (order->customer != left_out);
        }
        return units;
    }

private:
    static bool is_more_urgent(const Order& a, const Order& b) {
#if VARIANT_newest_first
        return a.due != b.due ? a.due < b.due : a.number > b.number;
#else
        return a.due != b.due ? a.due < b.due : a.number < b.number;
#endif
    }

#if FIX_backlog
    // Sorting a list leaves its nodes where they were, so that a walk jumps about in memory.
    std::vector<Order> orders_;
#else
    std::list<Order> orders_;
#endif
};

class Catalogue {
public:
#if FIX_reorder
    explicit Catalogue(std::span<const Product> products) {
        for (const Product& product : products) {
            products_.push_back({product.stock, product.reorder_level});
        }
    }
#else
    explicit Catalogue(std::span<const Product> products)
        : products_(products.begin(), products.end()) {}
#endif

    std::uint64_t safety_stock(std::size_t first, std::size_t count, std::uint32_t margin) const {
        std::uint64_t units = 0;
        for (const auto& product : std::span(products_).subspan(first, count)) {
            const std::uint32_t stock = product.stock;
            units += std::min(stock, product.reorder_level + margin + VARIANT_spare_units);
        }
        return units;
    }

private:
#if FIX_reorder
    // The report reads eight bytes of a product, and this puts eight products in one cache line.
    struct Levels {
        std::uint32_t stock;
        std::uint32_t reorder_level;
    };
    std::vector<Levels> products_;
#else
    std::vector<Product> products_;
#endif
};

struct CartonType {
    std::uint32_t units;
    std::uint32_t cost;
};

// The largest comes first.
constexpr std::array<CartonType, 4> carton_types{{
    {VARIANT_pallet_units, 900},
    {VARIANT_crate_units, 210},
    {VARIANT_box_units, 45},
    {1, 12},
}};

// How many cartons of each type a quantity takes.
#if FIX_packing
std::array<std::uint32_t, carton_types.size()> cartons_for(std::uint32_t quantity) {
    // The number of types is fixed, so the counts need no memory from the heap.
    std::array<std::uint32_t, carton_types.size()> cartons;
    for (std::size_t type = 0; type < carton_types.size(); ++type) {
        cartons[type] = quantity / carton_types[type].units;
        quantity %= carton_types[type].units;
    }
    return cartons;
}
#else
std::vector<std::uint32_t> cartons_for(std::uint32_t quantity) {
    std::vector<std::uint32_t> cartons;
    for (const CartonType& type : carton_types) {
        cartons.push_back(quantity / type.units);
        quantity %= type.units;
    }
    return cartons;
}
#endif

std::uint64_t packing_cost(Scans scans) {
    std::uint64_t cost = 0;
    for (const Scan& scan : scans) {
        const auto cartons = cartons_for(scan.quantity);
        for (std::size_t type = 0; type < carton_types.size(); ++type) {
            cost += cartons[type] * carton_types[type].cost;
        }
    }
    return cost;
}

class PriceBook {
public:
    explicit PriceBook(std::span<const std::uint32_t> prices)
        : prices_(prices.begin(), prices.end()) {}

    std::uint64_t quote(Scans scans, std::uint32_t tariff) const {
        std::uint64_t sum = 0;
        for (const Scan& scan : scans) {
            sum += std::uint64_t{price_of(scan.serial + tariff)} * scan.quantity;
            sum += VARIANT_handling_fee;
        }
        return sum;
    }

private:
    const std::vector<std::uint32_t>& current_prices() const { return prices_; }

    std::uint32_t price_of(std::uint32_t code) const {
#if FIX_quote
        // Without the ampersand, this would make a copy of the whole list.
        const auto& prices = current_prices();
#else
        const auto prices = current_prices();
#endif
        return prices[code % static_cast<std::uint32_t>(prices.size())];
    }

    std::vector<std::uint32_t> prices_;
};

std::size_t hash_location(const Location& location) {
#if FIX_on_hand
    // Each field gets bits of its own, so different places have different hashes.
    return std::size_t{location.aisle} << 32 | std::size_t{location.shelf} << 16 | location.slot;
#else
    const std::hash<std::uint16_t> hash;
    return hash(location.aisle) ^ hash(location.shelf) ^ hash(location.slot);
#endif
}

class BinIndex {
public:
    explicit BinIndex(std::span<const Bin> bins) {
        units_.reserve(bins.size());
        for (const Bin& bin : bins) {
            units_.emplace(bin.location, bin.units);
        }
    }

    std::uint64_t units_on_hand(Scans scans) const {
        std::uint64_t units = 0;
        for (const Scan& scan : scans) {
            const auto found = units_.find(scan.location);
            units += found == units_.end() ? VARIANT_missing_bin : found->second;
        }
        return units;
    }

private:
    struct Hash {
        std::size_t operator()(const Location& location) const { return hash_location(location); }
    };

    std::unordered_map<Location, std::uint16_t, Hash> units_;
};

// Finds items that were scanned twice.
class SerialChecker {
public:
#if FIX_repeats
    explicit SerialChecker(std::uint32_t limit) : seen_(limit) {}
#else
    explicit SerialChecker(std::uint32_t limit) : limit_(limit) {}
#endif

    std::uint64_t count_repeats(Scans scans) {
#if FIX_repeats
        std::vector<bool>& seen = seen_;
#else
        // Unlike a vector, calloc() need not write zeros to a large block.
        const std::unique_ptr<bool[], decltype(&std::free)> seen(
            static_cast<bool*>(std::calloc(limit_, sizeof(bool))), std::free);
        if (!seen) {
            throw std::bad_alloc();
        }
#endif
        std::uint64_t repeats = 0;
        for (const Scan& scan : scans) {
#if VARIANT_repeats_by_units
            repeats += seen[scan.serial] ? scan.quantity : 0;
#else
            repeats += seen[scan.serial] ? 1 : 0;
#endif
            seen[scan.serial] = true;
        }
#if FIX_repeats
        // The next request reuses these pages, and finds them clear.
        for (const Scan& scan : scans) {
            seen[scan.serial] = false;
        }
#endif
        return repeats;
    }

private:
#if FIX_repeats
    std::vector<bool> seen_;
#else
    std::uint32_t limit_;
#endif
};

std::uint64_t units_picked(Scans scans) {
    std::uint64_t units = 0;
    for (const Scan& scan : scans) {
        units += scan.quantity;
    }
    return units;
}

std::uint64_t scans_in_aisles(Scans scans, std::uint32_t last_aisle) {
    std::uint64_t count = 0;
    for (const Scan& scan : scans) {
        count += scan.location.aisle <= last_aisle;
    }
    return count;
}

class Reports final : public Warehouse {
public:
    explicit Reports(const Snapshot& snapshot)
        : sales_(snapshot.sales, snapshot.product_lines),
          orders_(snapshot.orders),
          catalogue_(snapshot.products),
          prices_(snapshot.prices),
          bins_(snapshot.bins),
          serials_(snapshot.serial_limit) {}

    std::uint64_t answer(const Request& request, Scans scans) override {
        const auto [report, first, count, setting] = request;
        switch (report) {
            case Report::turnover:
                return sales_.turnover(first, count);
            case Report::best_line:
                return sales_.best_line(first, count, setting);
            case Report::backlog:
                return orders_.backlog(count, setting);
            case Report::reorder:
                return catalogue_.safety_stock(first, count, setting);
            default:
                return answer_from_scans(report, scans.subspan(first, count), setting);
        }
    }

private:
    std::uint64_t answer_from_scans(Report report, Scans scans, std::uint32_t setting) {
        switch (report) {
            case Report::picked:
                return units_picked(scans);
            case Report::busy_aisles:
                return scans_in_aisles(scans, setting);
            case Report::packing:
                return packing_cost(scans);
            case Report::quote:
                return prices_.quote(scans, setting);
            case Report::on_hand:
                return bins_.units_on_hand(scans);
            default:
                return serials_.count_repeats(scans);
        }
    }

    SalesHistory sales_;
    OrderBook orders_;
    Catalogue catalogue_;
    PriceBook prices_;
    BinIndex bins_;
    SerialChecker serials_;
};

}  // namespace

std::unique_ptr<Warehouse> open_warehouse(const Snapshot& snapshot) {
    return std::make_unique<Reports>(snapshot);
}
