// A ring under a spin lock: one locked instruction in each call, where the mutex has two.
#include <atomic>
#include <mutex>
#include <vector>

#include "task.hpp"

namespace {

class SpinLock {
public:
    void lock() {
        while (held_.exchange(true, std::memory_order_acquire)) {
            while (held_.load(std::memory_order_relaxed)) {
            }
        }
    }

    void unlock() { held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> held_{false};
};

class EventQueue : public Queue {
public:
    explicit EventQueue(std::size_t capacity) : slots_(capacity) {}

    bool try_push(Event event) override {
        const std::lock_guard guard(lock_);
        if (pushed_ - popped_ == slots_.size()) {
            return false;
        }
        slot(pushed_++) = event;
        return true;
    }

    bool try_pop(Event& event) override {
        const std::lock_guard guard(lock_);
        if (popped_ == pushed_) {
            return false;
        }
        event = slot(popped_++);
        return true;
    }

private:
    Event& slot(std::size_t count) { return slots_[count & (slots_.size() - 1)]; }

    SpinLock lock_;
    std::vector<Event> slots_;
    std::size_t pushed_ = 0;
    std::size_t popped_ = 0;
};

}  // namespace

std::unique_ptr<Queue> make_queue(std::size_t capacity) {
    return std::make_unique<EventQueue>(capacity);
}
