// Each thread has a mutex of its own, and publish() takes both. A look-up shares no line that is
// written, but it still pays for a lock.
#include <array>
#include <memory>
#include <mutex>
#include <utility>

#include "task.hpp"

namespace {

class LockedRouter : public Router {
public:
    explicit LockedRouter(std::unique_ptr<const Table> first) : table_(std::move(first)) {}

    Route look_up(std::size_t thread, std::uint32_t key) override {
        const std::lock_guard lock(slots_[thread].mutex);
        return table_->find(key);
    }

    void publish(std::size_t /*thread*/, std::unique_ptr<const Table> table) override {
        const std::scoped_lock lock(slots_[0].mutex, slots_[1].mutex);
        table_ = std::move(table);
    }

private:
    struct alignas(128) Slot {
        std::mutex mutex;
    };

    std::array<Slot, thread_count> slots_;
    std::unique_ptr<const Table> table_;
};

}  // namespace

std::unique_ptr<Router> make_router(std::unique_ptr<const Table> first) {
    return std::make_unique<LockedRouter>(std::move(first));
}
