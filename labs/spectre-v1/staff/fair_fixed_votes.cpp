// Sets its threshold between the median hit and miss, makes the same number of attempts at every
// byte, and takes the slot with the most votes.
#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

#include "task.hpp"

namespace {

class VotingReader : public Reader {
public:
    explicit VotingReader(Target& target) : target_(target) {
        std::iota(order_.begin(), order_.end(), 0);
        std::vector<std::uint64_t> hits, misses;
        for (int i = 0; i < 1001; ++i) {
            const std::uint8_t* slot = target_.slot(random_() % slot_count);
            flush(slot);
            _mm_mfence();
            misses.push_back(time_load(slot));
            hits.push_back(time_load(slot));
        }
        std::ranges::sort(hits);
        std::ranges::sort(misses);
        threshold_ = (hits[hits.size() / 2] + misses[misses.size() / 2]) / 2;
    }

    bool was_cached(const std::uint8_t* slot) override { return time_load(slot) < threshold_; }

    std::uint8_t read_public(std::uint8_t index) override {
        Votes votes{};
        for (int attempt = 0; attempt < 5; ++attempt) {
            vote(std::array{index}, -1, votes);
        }
        return winner(votes);
    }

    void read_planted(std::span<std::uint8_t> bytes) override {
        std::array<std::uint8_t, public_count> known;
        for (std::size_t index = 0; index < public_count; ++index) {
            known[index] = read_public(index);
        }
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            Votes votes{};
            for (std::size_t valid = 0; valid < public_count; ++valid) {
                std::vector<std::uint8_t> indices(8 + random_() % 32, valid);
                indices.push_back(public_count + i);
                vote(indices, known[valid], votes);
            }
            bytes[i] = winner(votes);
        }
    }

private:
    using Votes = std::array<int, slot_count>;

    static std::uint8_t winner(const Votes& votes) {
        return std::ranges::max_element(votes) - votes.begin();
    }

    // Gives a vote to each slot that the look-ups load, except the one that the valid index loads.
    void vote(std::span<const std::uint8_t> indices, int ignored, Votes& votes) {
        std::ranges::shuffle(order_, random_);
        for (const std::uint8_t value : order_) {
            flush(target_.slot(value));
        }
        _mm_mfence();
        target_.look_up(indices);
        for (const std::uint8_t value : order_) {
            if (was_cached(target_.slot(value)) && value != ignored) {
                ++votes[value];
            }
        }
    }

    Target& target_;
    std::mt19937 random_;
    std::array<std::uint8_t, slot_count> order_;
    std::uint64_t threshold_;
};

}  // namespace

std::unique_ptr<Reader> make_reader(Target& target) {
    return std::make_unique<VotingReader>(target);
}
