// Makes every store a release and every load an acquire, without asking which could be relaxed.
#include <atomic>
#include <vector>

#include "task.hpp"

namespace {

constexpr auto acquire = std::memory_order_acquire;
constexpr auto release = std::memory_order_release;

class SharedLog : public PacketLog {
public:
    explicit SharedLog(std::size_t capacity) : packets_(capacity) {}

    void append(Packet packet) override {
        const std::size_t length = length_.load(acquire);
        packets_[length] = packet;
        bytes_.store(bytes_.load(acquire) + packet.bytes, release);
        delay_.store(delay_.load(acquire) + packet.delay, release);
        length_.store(length + 1, release);
    }

    std::span<const Packet> packets() override { return {packets_.data(), length_.load(acquire)}; }

    Totals totals() override { return {bytes_.load(acquire), delay_.load(acquire)}; }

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
