#include "perflab/driver.hpp"

#include <algorithm>

#include "buffers.hpp"
#include "task.hpp"

namespace {

template <class T>
std::span<const T> half_of(std::span<const T> values, bool first) {
    return first ? values.first(values.size() / 2) : values.last(values.size() / 2);
}

class GatewayDriver : public perflab::Driver<Buffers> {
public:
    void prepare() override {
        gateway_ = start_gateway({io.revoked_keys, io.blocked_networks, io.route_weights});
    }

    void call() override {
        if (io.new_route_weights.size() != 0) {
            const bool first = ++reloads_ % 2 == 0;
            gateway_->reload({half_of<std::uint32_t>(io.revoked_keys, first),
                              half_of<std::uint8_t>(io.blocked_networks, first),
                              io.new_route_weights});
        }
        const std::span<const Request> requests = io.requests;
        for (std::size_t step = 0; step < io.batches.size(); step += worker_count) {
            perflab::on_each_core([&](std::size_t worker) {
                const auto [stage, first, count] = io.batches[step + worker];
                io.results[step + worker] =
                    gateway_->process(worker, stage, requests.subspan(first, count));
            });
        }
        const Totals totals = gateway_->totals();
        std::ranges::copy(totals.errors, io.errors.begin());
        std::ranges::copy(totals.journal_position, io.journal_position.begin());
        io.bytes[0] = totals.bytes;
        std::ranges::copy(totals.quota_used, io.quota_used.begin());
    }

private:
    std::unique_ptr<Gateway> gateway_;
    std::size_t reloads_ = 0;
};

}  // namespace

PERFLAB_DRIVER(GatewayDriver)
