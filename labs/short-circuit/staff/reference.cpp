#include "task.hpp"

// The compiler could go on to vectorise this loop. That is turned off here, so that the speed to
// match is that of removing the branches and nothing more.
[[gnu::optimize("no-tree-vectorize")]]
std::uint32_t count_matches(Offers offers, Wishes wishes) {
    std::uint32_t matches = 0;
    for (std::size_t i = 0; i < offers.price.size(); ++i) {
        // Every column is read for every offer, so no load waits for a decision.
        const bool available = offers.rooms_left[i] != 0;
        const bool affordable = offers.price[i] <= wishes.budget;
        const bool near_beach = offers.metres_to_beach[i] <= wishes.longest_walk;
        const bool has_pool = offers.pools[i] != 0;
        matches += available & affordable & (near_beach | has_pool);
    }
    return matches;
}
