// AUTHOR: your fastest solution, which every submission races. Its folder is complete.
#include <unordered_set>

#include "task.hpp"
#include "words.hpp"

std::uint64_t count_misspelt(std::string_view dictionary, std::string_view text) {
    const auto entries = words_of(dictionary);
    const std::unordered_set known(entries.begin(), entries.end());
    std::uint64_t misspelt = 0;
    for (const std::string_view word : words_of(text)) {
        misspelt += !known.contains(word);
    }
    return misspelt;
}
