// Records the batch in a local Summary with the starter's own function, and locks only to merge.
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
        Summary local;
        for (const std::uint32_t sample : batch) {
            record(local, sample);
        }

        const std::lock_guard guard(mutex_);
        for (std::size_t i = 0; i < bucket_count; ++i) {
            summary_.buckets[i] += local.buckets[i];
        }
        summary_.count += local.count;
        summary_.total += local.total;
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
