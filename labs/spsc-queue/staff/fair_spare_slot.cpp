// The textbook ring: two indices that wrap, each on its own cache line, and one spare slot that
// tells a full ring from an empty one.
#include <atomic>
#include <memory>

#include "task.hpp"

namespace {

class RingQueue : public Queue {
public:
    explicit RingQueue(std::size_t capacity)
        : size_(capacity + 1), slots_(std::make_unique<Event[]>(size_)) {}

    bool try_push(Event event) override {
        const std::size_t write = write_.load(std::memory_order_relaxed);
        const std::size_t next = after(write);
        if (next == read_.load(std::memory_order_acquire)) {
            return false;
        }
        slots_[write] = event;
        write_.store(next, std::memory_order_release);
        return true;
    }

    bool try_pop(Event& event) override {
        const std::size_t read = read_.load(std::memory_order_relaxed);
        if (read == write_.load(std::memory_order_acquire)) {
            return false;
        }
        event = slots_[read];
        read_.store(after(read), std::memory_order_release);
        return true;
    }

private:
    std::size_t after(std::size_t index) const { return index + 1 == size_ ? 0 : index + 1; }

    std::size_t size_;
    std::unique_ptr<Event[]> slots_;
    alignas(64) std::atomic<std::size_t> write_{0};
    alignas(64) std::atomic<std::size_t> read_{0};
};

}  // namespace

std::unique_ptr<Queue> make_queue(std::size_t capacity) {
    return std::make_unique<RingQueue>(capacity);
}
