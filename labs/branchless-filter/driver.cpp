#include "perflab/driver.hpp"

#include <algorithm>
#include <vector>

#include "buffers.hpp"
#include "task.hpp"

namespace {

void add_bytes(std::span<const Echo> from, std::span<Echo> to) {
    const auto* __restrict const addend = reinterpret_cast<const unsigned char*>(from.data());
    auto* __restrict const sum = reinterpret_cast<unsigned char*>(to.data());
    for (std::size_t i = 0; i < from.size_bytes(); ++i) {
        sum[i] += addend[i];
    }
}

struct EchoDriver : perflab::Driver<Buffers> {
    std::vector<Echo> scan;

    // One scan for each threshold. Only a timed call has more than one.
    void call() override {
        std::size_t count = keep_strong(io.echoes, io.threshold[0], io.kept);
        if (io.threshold.size() > 1) {
            scan.assign(io.echoes.begin(), io.echoes.end());
        }
        for (std::size_t pass = 1; pass < io.threshold.size(); ++pass) {
            next_scan({io.kept.data(), std::min(count, scan.size())});
            count = keep_strong(scan, io.threshold[pass], io.kept);
        }
        io.count[0] = count;
        io.kept.keep_first(count);
    }

    // Adds an answer to both halves of its scan. That gives new noise, which no branch predictor
    // has seen, and in which a wrong answer leaves its mark.
    void next_scan(std::span<const Echo> kept) {
        add_bytes(kept, scan);
        add_bytes(kept, std::span(scan).last(kept.size()));
    }
};

}  // namespace

PERFLAB_DRIVER(EchoDriver)
