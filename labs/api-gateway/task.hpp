#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

inline constexpr std::size_t worker_count = 2;
inline constexpr std::size_t customer_count = 256;
inline constexpr std::size_t route_count = 64;
inline constexpr std::size_t network_count = 256;  // a network is the top byte of an address
inline constexpr std::size_t max_batch = 100'000;

struct Request {
    std::uint32_t key;
    std::uint32_t address;
    std::uint16_t bytes;
    std::uint16_t millis;
    std::uint16_t status;
    std::uint8_t customer;
    std::uint8_t route;  // below route_count
};

// It is valid only during the call that is given it.
struct Config {
    std::span<const std::uint32_t> revoked_keys;     // in any order, and perhaps with repeats
    std::span<const std::uint8_t> blocked_networks;  // the same
    std::span<const std::uint16_t> route_weights;    // one for each route
};

enum class Stage : std::uint32_t {
    validate,
    fingerprint,
    slowest,
    authorise,
    firewall,
    route,
    meter,
    bandwidth,
    quota,
    journal,
};
inline constexpr std::size_t stage_count = 10;

struct Totals {
    std::array<std::uint64_t, worker_count> errors;
    std::array<std::uint64_t, worker_count> journal_position;
    std::uint64_t bytes;
    std::array<std::uint64_t, customer_count> quota_used;
};

class Gateway {
public:
    virtual ~Gateway() = default;

    // Takes a batch of at most max_batch requests through one stage. The rules of each stage are at
    // the top of your variant's starter. Each worker has a thread of its own, so the two call this
    // at the same time, for the same stage or for different ones.
    virtual std::uint64_t process(std::size_t worker, Stage stage,
                                  std::span<const Request> batch) = 0;

    // These two are called only while no worker is in process(), and the caller orders them with
    // the calls of process() before and after.
    virtual void reload(const Config& config) = 0;
    virtual Totals totals() const = 0;  // since the gateway was started
};

// This is not timed.
std::unique_ptr<Gateway> start_gateway(const Config& config);
