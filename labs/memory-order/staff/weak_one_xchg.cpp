// Relaxes the totals, but leaves the length sequentially consistent, so one xchg remains.
#include <atomic>
#include <vector>

#include "task.hpp"

namespace {

class SharedLog : public PacketLog {
public:
    explicit SharedLog(std::size_t capacity) : packets_(capacity) {}

    // There is one writer, so nothing can change between a load and the store that follows it.
    void append(Packet packet) override {
        const std::size_t length = length_.load(std::memory_order_relaxed);
        packets_[length] = packet;
        bytes_.store(bytes_.load(std::memory_order_relaxed) + packet.bytes,
                     std::memory_order_relaxed);
        delay_.store(delay_.load(std::memory_order_relaxed) + packet.delay,
                     std::memory_order_relaxed);
        length_.store(length + 1);
    }

    std::span<const Packet> packets() override { return {packets_.data(), length_.load()}; }

    // No other memory is read on the strength of these, so they need no order.
    Totals totals() override {
        return {bytes_.load(std::memory_order_relaxed), delay_.load(std::memory_order_relaxed)};
    }

    void clear() override {
        bytes_.store(0);
        delay_.store(0);
        length_.store(0);
    }

private:
    std::vector<Packet> packets_;
    std::atomic<std::size_t> length_{0};
    std::atomic<std::uint64_t> bytes_{0};
    std::atomic<std::uint64_t> delay_{0};
};

}  // namespace

std::unique_ptr<PacketLog> make_log(std::size_t capacity) {
    return std::make_unique<SharedLog>(capacity);
}
