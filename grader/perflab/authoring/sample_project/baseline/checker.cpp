#include <algorithm>

#include "task.hpp"
#include "words.hpp"

std::uint64_t count_misspelt(std::string_view dictionary, std::string_view text) {
    const auto known = words_of(dictionary);
    std::uint64_t misspelt = 0;
    for (const std::string_view word : words_of(text)) {
        misspelt += std::ranges::find(known, word) == known.end();
    }
    return misspelt;
}
