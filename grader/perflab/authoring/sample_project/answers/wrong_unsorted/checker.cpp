// AUTHOR: a plausible mistake, which the checks have to reject. This one forgets to sort.
#include <algorithm>

#include "task.hpp"
#include "words.hpp"

std::uint64_t count_misspelt(std::string_view dictionary, std::string_view text) {
    const auto known = words_of(dictionary);
    std::uint64_t misspelt = 0;
    for (const std::string_view word : words_of(text)) {
        misspelt += !std::ranges::binary_search(known, word);
    }
    return misspelt;
}
