// A ring in a vector, with a count of pushes and a count of pops that are masked to find the slot.
// The counts sit side by side, and each call loads both.
#include <atomic>
#include <vector>

#include "task.hpp"

namespace {

class RingQueue : public Queue {
public:
    explicit RingQueue(std::size_t capacity) : slots_(capacity) {}

    bool try_push(Event event) override {
        const std::size_t tail = tail_.load(std::memory_order_relaxed);
        if (tail - head_.load(std::memory_order_acquire) == slots_.size()) {
            return false;
        }
        slots_[tail & (slots_.size() - 1)] = event;
        tail_.store(tail + 1, std::memory_order_release);
        return true;
    }

    bool try_pop(Event& event) override {
        const std::size_t head = head_.load(std::memory_order_relaxed);
        if (head == tail_.load(std::memory_order_acquire)) {
            return false;
        }
        event = slots_[head & (slots_.size() - 1)];
        head_.store(head + 1, std::memory_order_release);
        return true;
    }

private:
    std::vector<Event> slots_;
    std::atomic<std::size_t> head_{0};
    std::atomic<std::size_t> tail_{0};
};

}  // namespace

std::unique_ptr<Queue> make_queue(std::size_t capacity) {
    return std::make_unique<RingQueue>(capacity);
}
