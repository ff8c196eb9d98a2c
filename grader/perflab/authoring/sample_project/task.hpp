// AUTHOR: declare what students implement, and state all that a solution may assume.
#pragma once
#include <cstdint>
#include <string_view>

// Counts the words of `text` that are not in `dictionary`. In both, words are separated by one or
// more spaces or line breaks, and letter case matters.
std::uint64_t count_misspelt(std::string_view dictionary, std::string_view text);
