// Keeps the starter's `if`, and only turns && and || into & and |.
#include "task.hpp"

std::uint32_t count_matches(Offers offers, Wishes wishes) {
    std::uint32_t matches = 0;
    for (std::size_t i = 0; i < offers.price.size(); ++i) {
        if ((offers.rooms_left[i] != 0) & (offers.price[i] <= wishes.budget) &
            ((offers.metres_to_beach[i] <= wishes.longest_walk) | (offers.pools[i] != 0))) {
            ++matches;
        }
    }
    return matches;
}
