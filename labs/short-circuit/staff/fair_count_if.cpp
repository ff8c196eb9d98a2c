// Counts the indices with an algorithm, whose predicate works out all four conditions.
#include <algorithm>
#include <ranges>

#include "task.hpp"

std::uint32_t count_matches(Offers offers, Wishes wishes) {
    const auto matches = [&](std::size_t i) -> bool {
        const bool available = offers.rooms_left[i] > 0;
        const bool affordable = offers.price[i] <= wishes.budget;
        const bool beach = offers.metres_to_beach[i] <= wishes.longest_walk;
        const bool pool = offers.pools[i] > 0;
        return available & affordable & (beach | pool);
    };
    const auto indices = std::views::iota(std::size_t{0}, offers.price.size());
    return static_cast<std::uint32_t>(std::ranges::count_if(indices, matches));
}
