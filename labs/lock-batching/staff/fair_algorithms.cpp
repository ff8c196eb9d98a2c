// Counts the buckets in one pass and sums the samples in another, both outside the lock, and then
// merges with std::ranges::transform.
#include <algorithm>
#include <functional>
#include <mutex>
#include <numeric>

#include "task.hpp"

namespace {

class SharedHistogram : public Histogram {
public:
    void add(std::span<const std::uint32_t> batch) override {
        if (batch.empty()) {
            return;
        }
        std::array<std::uint32_t, bucket_count> counts{};
        std::ranges::for_each(batch, [&](std::uint32_t sample) { ++counts[bucket_of(sample)]; });
        const auto total = std::accumulate(batch.begin(), batch.end(), std::uint64_t{0});

        const std::scoped_lock lock(mutex_);
        std::ranges::transform(summary_.buckets, counts, summary_.buckets.begin(), std::plus{});
        summary_.count += batch.size();
        summary_.total += total;
    }

    Summary snapshot() override {
        const std::scoped_lock lock(mutex_);
        return summary_;
    }

private:
    std::mutex mutex_;
    Summary summary_;
};

}  // namespace

std::unique_ptr<Histogram> make_histogram() { return std::make_unique<SharedHistogram>(); }
