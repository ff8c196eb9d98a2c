// Sets and clears its hazard pointer in every look-up, and so pays for an xchg each time.
#include <array>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "task.hpp"

namespace {

class HazardRouter : public Router {
public:
    explicit HazardRouter(std::unique_ptr<const Table> first) : current_(first.get()) {
        tables_.push_back(std::move(first));
    }

    Route look_up(std::size_t thread, std::uint32_t key) override {
        std::atomic<const Table*>& hazard = hazards_[thread].table;
        const Table* table = nullptr;
        do {
            table = current_.load();
            hazard.store(table);
        } while (table != current_.load());
        const Route route = table->find(key);
        hazard.store(nullptr, std::memory_order_release);
        return route;
    }

    void publish(std::size_t /*thread*/, std::unique_ptr<const Table> table) override {
        const Table* newest = table.get();
        tables_.push_back(std::move(table));
        // Each side stores and then loads what the other stores. Only sequential consistency, the
        // default, ensures that at least one of them sees the other's store.
        current_.store(newest);
        std::erase_if(tables_,
                      [&](const auto& old) { return old.get() != newest && !in_use(old.get()); });
    }

private:
    struct alignas(128) Hazard {
        std::atomic<const Table*> table{nullptr};
    };

    bool in_use(const Table* table) const {
        for (const Hazard& hazard : hazards_) {
            if (hazard.table.load() == table) {
                return true;
            }
        }
        return false;
    }

    std::atomic<const Table*> current_;
    std::vector<std::unique_ptr<const Table>> tables_;  // only publish() uses it
    std::array<Hazard, thread_count> hazards_;
};

}  // namespace

std::unique_ptr<Router> make_router(std::unique_ptr<const Table> first) {
    return std::make_unique<HazardRouter>(std::move(first));
}
