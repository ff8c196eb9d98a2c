// AUTHOR: a stage on the way. overlay.toml says where its other files come from.
#include <algorithm>

#include "task.hpp"
#include "words.hpp"

std::uint64_t count_misspelt(std::string_view dictionary, std::string_view text) {
    auto known = words_of(dictionary);
    std::ranges::sort(known);
    std::uint64_t misspelt = 0;
    for (const std::string_view word : words_of(text)) {
        misspelt += !std::ranges::binary_search(known, word);
    }
    return misspelt;
}
