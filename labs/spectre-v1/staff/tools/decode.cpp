// The answer to traces/decode.cpp.
#include <algorithm>

#include "../../traces/practice.hpp"

int decode(const std::vector<Attempt>& attempts) {
    std::array<int, 256> votes{};
    for (const Attempt& attempt : attempts) {
        // Nearly every slot is a miss, so the median is one, and a hit takes far less.
        auto sorted = attempt.ticks;
        std::sort(sorted.begin(), sorted.end());
        for (int value = 0; value < 256; ++value) {
            votes[value] += value != attempt.public_value && attempt.ticks[value] < sorted[128] / 2;
        }
    }
    return std::max_element(votes.begin(), votes.end()) - votes.begin();
}

int main() { return mark("latencies.txt"); }
