// The push ends in a release store, but the pop still has the default order, and so an xchg.
#include <atomic>
#include <vector>

#include "task.hpp"

namespace {

class EventQueue : public Queue {
public:
    explicit EventQueue(std::size_t capacity) : slots_(capacity) {}

    bool try_push(Event event) override {
        const std::size_t pushed = pushed_.load(std::memory_order_relaxed);
        if (pushed - popped_.load(std::memory_order_acquire) == slots_.size()) {
            return false;
        }
        slot(pushed) = event;
        pushed_.store(pushed + 1, std::memory_order_release);
        return true;
    }

    bool try_pop(Event& event) override {
        const std::size_t popped = popped_.load(std::memory_order_relaxed);
        if (popped == pushed_.load(std::memory_order_acquire)) {
            return false;
        }
        event = slot(popped);
        popped_.store(popped + 1);
        return true;
    }

private:
    Event& slot(std::size_t count) { return slots_[count & (slots_.size() - 1)]; }

    std::vector<Event> slots_;
    // Each count has one writer. They run on past the capacity, so full and empty look different.
    alignas(128) std::atomic<std::size_t> pushed_{0};
    alignas(128) std::atomic<std::size_t> popped_{0};
};

}  // namespace

std::unique_ptr<Queue> make_queue(std::size_t capacity) {
    return std::make_unique<EventQueue>(capacity);
}
