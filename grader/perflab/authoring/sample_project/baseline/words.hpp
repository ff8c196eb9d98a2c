#pragma once
#include <string_view>
#include <vector>

inline std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t start = 0, end = 0; end <= text.size(); ++end) {
        if (end == text.size() || text[end] == ' ' || text[end] == '\n' || text[end] == '\r') {
            if (end > start) {
                words.push_back(text.substr(start, end - start));
            }
            start = end + 1;
        }
    }
    return words;
}
