// The writer keeps its own plain length and totals, and only ever stores to the atomic ones: the
// totals relaxed, and the length with release.
#include <atomic>
#include <memory>

#include "task.hpp"

namespace {

class SharedLog : public PacketLog {
public:
    explicit SharedLog(std::size_t capacity) : packets_(std::make_unique<Packet[]>(capacity)) {}

    void append(Packet packet) override {
        packets_[written_++] = packet;
        sums_.bytes += packet.bytes;
        sums_.delay += packet.delay;
        publish();
    }

    std::span<const Packet> packets() override {
        return {packets_.get(), length_.load(std::memory_order_acquire)};
    }

    Totals totals() override {
        return {bytes_.load(std::memory_order_relaxed), delay_.load(std::memory_order_relaxed)};
    }

    void clear() override {
        written_ = 0;
        sums_ = {};
        publish();
    }

private:
    void publish() {
        bytes_.store(sums_.bytes, std::memory_order_relaxed);
        delay_.store(sums_.delay, std::memory_order_relaxed);
        length_.store(written_, std::memory_order_release);
    }

    std::unique_ptr<Packet[]> packets_;
    std::size_t written_ = 0;
    Totals sums_{};

    std::atomic<std::size_t> length_{0};
    std::atomic<std::uint64_t> bytes_{0};
    std::atomic<std::uint64_t> delay_{0};
};

}  // namespace

std::unique_ptr<PacketLog> make_log(std::size_t capacity) {
    return std::make_unique<SharedLog>(capacity);
}
