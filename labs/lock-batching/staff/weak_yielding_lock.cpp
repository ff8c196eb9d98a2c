// A spin lock that yields when it is taken. The lines move less, but every sample is still locked.
#include <atomic>
#include <mutex>
#include <thread>

#include "task.hpp"

namespace {

class SpinLock {
public:
    void lock() {
        while (held_.exchange(true, std::memory_order_acquire)) {
            std::this_thread::yield();
        }
    }

    void unlock() { held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> held_{false};
};

void record(Summary& summary, std::uint32_t sample) {
    ++summary.buckets[bucket_of(sample)];
    ++summary.count;
    summary.total += sample;
}

class SharedHistogram : public Histogram {
public:
    void add(std::span<const std::uint32_t> batch) override {
        for (const std::uint32_t sample : batch) {
            const std::lock_guard guard(lock_);
            record(summary_, sample);
        }
    }

    Summary snapshot() override {
        const std::lock_guard guard(lock_);
        return summary_;
    }

private:
    SpinLock lock_;
    Summary summary_;
};

}  // namespace

std::unique_ptr<Histogram> make_histogram() { return std::make_unique<SharedHistogram>(); }
