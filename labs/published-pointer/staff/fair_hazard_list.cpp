// Each thread has a hazard pointer, which it moves only when the table has changed. A vector owns
// the tables, and publish() erases those that are neither current nor named by a hazard pointer.
#include <algorithm>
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
        const Table* table = current_.load();
        while (table != hazard.load()) {
            hazard.store(table);
            table = current_.load();
        }
        return table->find(key);
    }

    void publish(std::size_t /*thread*/, std::unique_ptr<const Table> table) override {
        const Table* newest = table.get();
        tables_.push_back(std::move(table));
        current_.store(newest);
        std::erase_if(tables_,
                      [&](const auto& old) { return old.get() != newest && !in_use(old.get()); });
    }

private:
    struct alignas(64) Hazard {
        std::atomic<const Table*> table{nullptr};
    };

    bool in_use(const Table* table) const {
        return std::ranges::any_of(
            hazards_, [&](const Hazard& hazard) { return hazard.table.load() == table; });
    }

    std::atomic<const Table*> current_;
    std::vector<std::unique_ptr<const Table>> tables_;
    std::array<Hazard, thread_count> hazards_;
};

}  // namespace

std::unique_ptr<Router> make_router(std::unique_ptr<const Table> first) {
    return std::make_unique<HazardRouter>(std::move(first));
}
