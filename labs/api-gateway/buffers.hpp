#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

// One worker's share of a step: a range of the requests.
struct Batch {
    Stage stage;
    std::uint32_t first;
    std::uint32_t count;
};

inline std::string to_text(const Batch& batch) {
    constexpr std::array names{"validate", "fingerprint", "slowest",   "authorise", "firewall",
                               "route",    "meter",       "bandwidth", "quota",     "journal"};
    return std::string("(") + names.at(static_cast<std::size_t>(batch.stage)) + " " +
           std::to_string(batch.first) + "+" + std::to_string(batch.count) + ")";
}

inline std::string to_text(const Request& request) {
    using std::to_string;
    return "{" + to_string(request.key) + "," + to_string(request.address) + "," +
           to_string(request.bytes) + "," + to_string(request.millis) + "," +
           to_string(request.status) + "," + to_string(request.customer) + "," +
           to_string(request.route) + "}";
}

struct Buffers : perflab::BufferSet {
    Setup<std::uint32_t> revoked_keys{this, "revoked keys"};
    Setup<std::uint8_t> blocked_networks{this, "blocked networks"};
    Setup<std::uint16_t> route_weights{this, "route weights"};
    // If there are any, the call begins by reloading with them, and with half of the other lists.
    Input<std::uint16_t> new_route_weights{this, "new route weights"};
    Input<Batch> batches{this, "batches of worker 0 and 1 in turn"};
    Input<Request> requests{this, "requests"};
    Output<std::uint64_t> results{this, "results"};
    Output<std::uint64_t> errors{this, "errors"};
    Output<std::uint64_t> journal_position{this, "journal_position"};
    Output<std::uint64_t> bytes{this, "bytes"};
    Output<std::uint64_t> quota_used{this, "quota_used"};
};
