// Each thread keeps its own shared_ptr to the table, and refreshes it under the lock when an atomic
// version number has moved.
#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "task.hpp"

namespace {

class CachingRouter : public Router {
public:
    explicit CachingRouter(std::unique_ptr<const Table> first) : table_(std::move(first)) {}

    Route look_up(std::size_t thread, std::uint32_t key) override {
        Cache& cache = caches_[thread];
        if (cache.version != version_.load()) {
            const std::lock_guard lock(mutex_);
            cache.table = table_;
            cache.version = version_.load();
        }
        return cache.table->find(key);
    }

    void publish(std::size_t /*thread*/, std::unique_ptr<const Table> table) override {
        const std::lock_guard lock(mutex_);
        table_ = std::move(table);
        ++version_;
    }

private:
    struct alignas(64) Cache {
        std::shared_ptr<const Table> table;
        std::uint64_t version = 0;
    };

    std::mutex mutex_;
    std::shared_ptr<const Table> table_;
    std::atomic<std::uint64_t> version_{1};
    std::array<Cache, thread_count> caches_;
};

}  // namespace

std::unique_ptr<Router> make_router(std::unique_ptr<const Table> first) {
    return std::make_unique<CachingRouter>(std::move(first));
}
