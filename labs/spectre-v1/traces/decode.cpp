#include <algorithm>

#include "practice.hpp"

// The quickest slot of the first attempt. Why is that so often the wrong one?
int decode(const std::vector<Attempt>& attempts) {
    const auto& ticks = attempts.front().ticks;
    return std::min_element(ticks.begin(), ticks.end()) - ticks.begin();
}

int main() { return mark("latencies.txt"); }
