// Moves the lock out of the loop, and changes nothing else.
#include <mutex>

#include "task.hpp"

namespace {

void record(Summary& summary, std::uint32_t sample) {
    ++summary.buckets[bucket_of(sample)];
    ++summary.count;
    summary.total += sample;
}

class SharedHistogram : public Histogram {
public:
    void add(std::span<const std::uint32_t> batch) override {
        const std::lock_guard guard(mutex_);
        for (const std::uint32_t sample : batch) {
            record(summary_, sample);
        }
    }

    Summary snapshot() override {
        const std::lock_guard guard(mutex_);
        return summary_;
    }

private:
    std::mutex mutex_;
    Summary summary_;
};

}  // namespace

std::unique_ptr<Histogram> make_histogram() { return std::make_unique<SharedHistogram>(); }
