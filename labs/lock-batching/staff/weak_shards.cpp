// Each thread has a histogram and a lock of its own, but still takes that lock for every sample.
#include <atomic>
#include <mutex>

#include "task.hpp"

namespace {

void record(Summary& summary, std::uint32_t sample) {
    ++summary.buckets[bucket_of(sample)];
    ++summary.count;
    summary.total += sample;
}

std::size_t thread_number() {
    static std::atomic<std::size_t> threads{0};
    thread_local const std::size_t number = threads++ % 2;
    return number;
}

class SharedHistogram : public Histogram {
public:
    void add(std::span<const std::uint32_t> batch) override {
        Shard& own = shards_[thread_number()];
        for (const std::uint32_t sample : batch) {
            const std::lock_guard guard(own.mutex);
            record(own.summary, sample);
        }
    }

    Summary snapshot() override {
        Summary all;
        for (Shard& shard : shards_) {
            const std::lock_guard guard(shard.mutex);
            for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
                all.buckets[bucket] += shard.summary.buckets[bucket];
            }
            all.count += shard.summary.count;
            all.total += shard.summary.total;
        }
        return all;
    }

private:
    struct alignas(128) Shard {
        std::mutex mutex;
        Summary summary;
    };

    std::array<Shard, 2> shards_;
};

}  // namespace

std::unique_ptr<Histogram> make_histogram() { return std::make_unique<SharedHistogram>(); }
