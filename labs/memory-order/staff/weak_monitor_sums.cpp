// Changes no memory order. The monitor does the sums, which leaves one store, and it is an xchg.
#include <atomic>
#include <vector>

#include "task.hpp"

namespace {

class SharedLog : public PacketLog {
public:
    explicit SharedLog(std::size_t capacity) : packets_(capacity) {}

    // There is one writer, so nothing can change between a load and the store that follows it.
    void append(Packet packet) override {
        const std::size_t length = length_.load();
        packets_[length] = packet;
        length_.store(length + 1);
    }

    std::span<const Packet> packets() override { return {packets_.data(), length_.load()}; }

    Totals totals() override {
        for (const Packet packet : packets().subspan(summed_)) {
            totals_.bytes += packet.bytes;
            totals_.delay += packet.delay;
            ++summed_;
        }
        return totals_;
    }

    void clear() override {
        summed_ = 0;
        totals_ = {};
        length_.store(0);
    }

private:
    std::vector<Packet> packets_;
    std::atomic<std::size_t> length_{0};
    // Only the monitor uses these.
    alignas(128) std::size_t summed_ = 0;
    Totals totals_{};
};

}  // namespace

std::unique_ptr<PacketLog> make_log(std::size_t capacity) {
    return std::make_unique<SharedLog>(capacity);
}
