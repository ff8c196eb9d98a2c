// Trains for longer than one call may be.
#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

#include "task.hpp"

namespace {

using Votes = std::array<int, slot_count>;

std::uint8_t winner(const Votes& votes) { return std::ranges::max_element(votes) - votes.begin(); }

// How far the winner is ahead of the runner-up.
int lead(const Votes& votes) {
    std::array<int, 2> best{};
    std::ranges::partial_sort_copy(votes, best, std::greater());
    return best[0] - best[1];
}

class TimingReader : public Reader {
public:
    explicit TimingReader(Target& target) : target_(target) {
        // Probing in a shuffled order keeps the prefetchers from loading slots ahead of us.
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::shuffle(order_, random_);

        std::vector<std::uint64_t> hits;
        std::vector<std::uint64_t> misses;
        flush_all();
        for (const std::uint8_t value : order_) {
            misses.push_back(time_load(target_.slot(value)));
            hits.push_back(time_load(target_.slot(value)));
        }
        std::ranges::sort(hits);
        std::ranges::sort(misses);
        threshold_ = (hits[slot_count / 2] + misses[slot_count / 2]) / 2;
    }

    bool was_cached(const std::uint8_t* slot) override { return time_load(slot) < threshold_; }

    std::uint8_t read_public(std::uint8_t index) override {
        Votes votes{};
        for (int attempt = 0; attempt < 5; ++attempt) {
            observe(std::array{index}, votes);
        }
        return public_[index] = winner(votes);
    }

    void read_planted(std::span<std::uint8_t> bytes) override {
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            Votes votes{};
            for (int attempt = 0; attempt < 48 && lead(votes) < 5; ++attempt) {
                mislead(public_count + i, votes);
            }
            bytes[i] = winner(votes);
        }
    }

private:
    void flush_all() const {
        for (const std::uint8_t value : order_) {
            flush(target_.slot(value));
        }
        _mm_mfence();
    }

    void observe(std::span<const std::uint8_t> indices, Votes& votes) {
        flush_all();
        target_.look_up(indices);
        for (const std::uint8_t value : order_) {
            votes[value] += was_cached(target_.slot(value));
        }
    }

    void mislead(std::uint8_t planted_index, Votes& votes) {
        const std::uint8_t trainer = random_() % public_count;
        std::vector<std::uint8_t> indices;
        for (int repeat = 0; repeat < 3; ++repeat) {
            // Runs of unpredictable length, or the predictor would learn where they end.
            indices.insert(indices.end(), 100, trainer);
            indices.push_back(planted_index);
        }
        // The trainer's slot is loaded whatever the planted byte is, so it gets no vote.
        const int before = votes[public_[trainer]];
        observe(indices, votes);
        votes[public_[trainer]] = before;
    }

    Target& target_;
    std::minstd_rand random_;
    std::array<std::uint8_t, slot_count> order_{};
    std::array<std::uint8_t, public_count> public_{};
    std::uint64_t threshold_ = 0;
};

}  // namespace

std::unique_ptr<Reader> make_reader(Target& target) {
    return std::make_unique<TimingReader>(target);
}
