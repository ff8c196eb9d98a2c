// The stages of an API gateway, and what each returns for a batch. Sums are modulo 2^64.
//
// validate
//   The number of requests with more than VARIANT_most_bytes bytes.
// fingerprint
//   The exclusive or of (key + address) * VARIANT_multiplier over the requests, modulo 2^32.
// slowest
//   The highest `millis`, or 0 if there are no requests.
// authorise
#if VARIANT_revoked_by_bytes
//   The bytes of the requests whose key is revoked.
#else
//   The number of requests whose key is revoked.
#endif
// firewall
//   The number of requests from a blocked network. Those for route VARIANT_open_route are let in.
// route
//   The sum of the weight of each request's route, plus VARIANT_hop_cost for each request.
// meter
//   Adds the requests with a status of VARIANT_first_error or more to the worker's `errors`, and
//   returns that total.
// bandwidth
//   Adds each request's bytes, and VARIANT_header_bytes more, to `bytes`. Returns 0.
// quota
//   Adds 1 + millis / VARIANT_billing_millis, rounded down, to each request's customer's
//   `quota_used`. Returns 0.
// journal
//   Moves the worker's `journal_position` on by each request's bytes, rounded up to a multiple of
//   VARIANT_record_bytes, and returns that position.
#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "task.hpp"

namespace {

using Requests = std::span<const Request>;

std::uint64_t count_oversized(Requests batch) {
    std::uint32_t count = 0;
    for (const Request& request : batch) {
        count += request.bytes > VARIANT_most_bytes;
    }
    return count;
}

// The back end compares this with its own, to notice a request that went missing.
std::uint64_t fingerprint_of(Requests batch) {
    constexpr std::uint32_t multiplier = VARIANT_multiplier;
    std::uint32_t fingerprint = 0;
    for (const Request& request : batch) {
        fingerprint ^= (request.key + request.address) * multiplier;
    }
    return fingerprint;
}

std::uint64_t slowest_of(Requests batch) {
    std::uint16_t slowest = 0;
    for (const Request& request : batch) {
        slowest = std::max(slowest, request.millis);
    }
    return slowest;
}

// The API keys that may no longer be used.
class KeyStore {
public:
    void replace(std::span<const std::uint32_t> revoked) {
        revoked_.assign(revoked.begin(), revoked.end());
#if FIX_authorise
        // In order, the keys can be searched by halving.
        std::ranges::sort(revoked_);
#endif
    }

    std::uint64_t authorise(Requests batch) const {
        std::uint64_t refused = 0;
        for (const Request& request : batch) {
            if (is_revoked(request.key)) {
#if VARIANT_revoked_by_bytes
                refused += request.bytes;
#else
                ++refused;
#endif
            }
        }
        return refused;
    }

private:
    bool is_revoked(std::uint32_t key) const {
#if FIX_authorise
        return std::ranges::binary_search(revoked_, key);
#else
        return std::ranges::find(revoked_, key) != revoked_.end();
#endif
    }

    std::vector<std::uint32_t> revoked_;
};

// Many workers may read the list at once. Replacing it shuts them all out.
class Firewall {
public:
    void replace(std::span<const std::uint8_t> networks) {
        const std::unique_lock lock(mutex_);
        blocked_.fill(false);
        for (const std::uint8_t network : networks) {
            blocked_[network] = true;
        }
    }

    std::uint64_t count_blocked(Requests batch) const {
#if FIX_firewall
        // Even a reader writes to the lock, so take it once for the whole batch.
        const std::shared_lock lock(mutex_);
#endif
        std::uint64_t count = 0;
        for (const Request& request : batch) {
            count += is_blocked(request.address) & (request.route != VARIANT_open_route);
        }
        return count;
    }

private:
    bool is_blocked(std::uint32_t address) const {
#if !FIX_firewall
        const std::shared_lock lock(mutex_);
#endif
        return blocked_[address >> 24];
    }

    mutable std::shared_mutex mutex_;
    alignas(128) std::array<bool, network_count> blocked_{};
};

// A table is never changed. A reload makes a new one, and the old one goes with its last user.
class Router {
public:
    void replace(std::span<const std::uint16_t> weights) {
        auto table = std::make_shared<Table>();
        std::ranges::copy(weights, table->weights.begin());
        table_ = std::move(table);
    }

    std::uint64_t routing_cost(Requests batch) const {
        std::uint64_t cost = 0;
        for (const Request& request : batch) {
            cost += weight_of(table_, request.route) + VARIANT_hop_cost;
        }
        return cost;
    }

private:
    struct Table {
        alignas(128) std::array<std::uint16_t, route_count> weights;
    };

#if FIX_route
    // A copy of the pointer would update its reference count, which both workers share.
    static unsigned weight_of(const std::shared_ptr<const Table>& table, std::uint8_t route) {
        return table->weights[route];
    }
#else
    static unsigned weight_of(std::shared_ptr<const Table> table, std::uint8_t route) {
        return table->weights[route];
    }
#endif

    std::shared_ptr<const Table> table_;
};

// Each worker counts its own errors.
class ErrorMeter {
public:
    std::uint64_t count_errors(std::size_t worker, Requests batch) {
        for (const Request& request : batch) {
            if (request.status >= VARIANT_first_error) {
                errors_[worker].fetch_add(1, std::memory_order_relaxed);
            }
        }
        return errors_of(worker);
    }

    std::uint64_t errors_of(std::size_t worker) const {
        return errors_[worker].load(std::memory_order_relaxed);
    }

private:
#if FIX_meter
    // With a cache line to itself, a counter stays with the core that writes it.
    struct alignas(128) Counter : std::atomic<std::uint64_t> {};
    std::array<Counter, worker_count> errors_{};
#else
    std::array<std::atomic<std::uint64_t>, worker_count> errors_{};
#endif
};

// The hosting bill goes by the bytes of all workers together.
class BandwidthMeter {
public:
    void add_traffic(Requests batch) {
#if FIX_bandwidth
        // One update of the shared total is enough for the whole batch.
        std::uint64_t bytes = 0;
        for (const Request& request : batch) {
            bytes += request.bytes + VARIANT_header_bytes;
        }
        bytes_.fetch_add(bytes, std::memory_order_relaxed);
#else
        for (const Request& request : batch) {
            bytes_.fetch_add(request.bytes + VARIANT_header_bytes, std::memory_order_relaxed);
        }
#endif
    }

    std::uint64_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

private:
    std::atomic<std::uint64_t> bytes_{0};
};

// What each customer has used of their plan.
class QuotaLedger {
public:
    using Usage = std::array<std::uint64_t, customer_count>;

    void charge_batch(Requests batch) {
#if FIX_quota
        // Count without the lock, and hold it only while the counts are merged.
        Usage own{};
        for (const Request& request : batch) {
            own[request.customer] += units_for(request);
        }
        const std::scoped_lock lock(mutex_);
        for (std::size_t customer = 0; customer < customer_count; ++customer) {
            used_[customer] += own[customer];
        }
#else
        for (const Request& request : batch) {
            charge(request.customer, units_for(request));
        }
#endif
    }

    Usage usage() const {
        const std::scoped_lock lock(mutex_);
        return used_;
    }

private:
    static std::uint64_t units_for(const Request& request) {
        return 1 + request.millis / VARIANT_billing_millis;
    }

#if !FIX_quota
    void charge(std::uint8_t customer, std::uint64_t units) {
        const std::scoped_lock lock(mutex_);
        used_[customer] += units;
    }

#endif
    mutable std::mutex mutex_;
    Usage used_{};
};

// Each worker has a journal of its own, and publishes how far it has got.
class Journal {
public:
    std::uint64_t append(Requests batch) {
        constexpr std::uint32_t record = VARIANT_record_bytes;
        std::uint64_t position = position_.load();
        for (const Request& request : batch) {
            position += (request.bytes + record - 1) / record * record;
#if !FIX_journal
            position_.store(position);
#endif
        }
#if FIX_journal
        // A sequentially consistent store waits for all earlier ones. Nobody needs that order.
        position_.store(position, std::memory_order_release);
#endif
        return position;
    }

    std::uint64_t position() const { return position_.load(); }

private:
    alignas(128) std::atomic<std::uint64_t> position_{0};
};

class Pipeline final : public Gateway {
public:
    explicit Pipeline(const Config& config) { reload(config); }

    std::uint64_t process(std::size_t worker, Stage stage, Requests batch) override {
        switch (stage) {
            case Stage::validate:
                return count_oversized(batch);
            case Stage::fingerprint:
                return fingerprint_of(batch);
            case Stage::slowest:
                return slowest_of(batch);
            case Stage::authorise:
                return keys_.authorise(batch);
            case Stage::firewall:
                return firewall_.count_blocked(batch);
            case Stage::route:
                return router_.routing_cost(batch);
            case Stage::meter:
                return errors_.count_errors(worker, batch);
            case Stage::bandwidth:
                bandwidth_.add_traffic(batch);
                return 0;
            case Stage::quota:
                quotas_.charge_batch(batch);
                return 0;
            case Stage::journal:
                return journals_[worker].append(batch);
        }
        return 0;
    }

    void reload(const Config& config) override {
        keys_.replace(config.revoked_keys);
        firewall_.replace(config.blocked_networks);
        router_.replace(config.route_weights);
    }

    Totals totals() const override {
        Totals totals{};
        for (std::size_t worker = 0; worker < worker_count; ++worker) {
            totals.errors[worker] = errors_.errors_of(worker);
            totals.journal_position[worker] = journals_[worker].position();
        }
        totals.bytes = bandwidth_.bytes();
        totals.quota_used = quotas_.usage();
        return totals;
    }

private:
    // The parts have nothing to do with each other, so each starts a cache line.
    alignas(128) KeyStore keys_;
    alignas(128) Firewall firewall_;
    alignas(128) Router router_;
    alignas(128) ErrorMeter errors_;
    alignas(128) BandwidthMeter bandwidth_;
    alignas(128) QuotaLedger quotas_;
    std::array<Journal, worker_count> journals_;
};

}  // namespace

std::unique_ptr<Gateway> start_gateway(const Config& config) {
    return std::make_unique<Pipeline>(config);
}
