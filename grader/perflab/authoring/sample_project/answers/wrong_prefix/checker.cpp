// AUTHOR: another mistake. This one takes part of an entry for a word.
#include <string_view>

#include "task.hpp"
#include "words.hpp"

std::uint64_t count_misspelt(std::string_view dictionary, std::string_view text) {
    std::uint64_t misspelt = 0;
    for (const std::string_view word : words_of(text)) {
        misspelt += dictionary.find(word) == dictionary.npos;
    }
    return misspelt;
}
