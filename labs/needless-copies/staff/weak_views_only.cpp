// Names are views now, but each path still gets two new vectors and a new string.
#include <algorithm>
#include <string>
#include <vector>

#include "task.hpp"

namespace {

// The pieces between separators, without the empty ones.
std::vector<std::string_view> split(const std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (end > start) {
            pieces.push_back(text.substr(start, end - start));
        }
        start = end + 1;
    }
    return pieces;
}

std::vector<std::string_view> resolve(const std::vector<std::string_view>& names) {
    std::vector<std::string_view> kept;
    for (const std::string_view name : names) {
        if (name == "..") {
            if (!kept.empty()) {
                kept.pop_back();
            }
        } else if (name != ".") {
            kept.push_back(name);
        }
    }
    return kept;
}

std::string join(const std::vector<std::string_view>& names) {
    std::string path;
    for (const std::string_view name : names) {
        path += '/';
        path += name;
    }
    return path.empty() ? "/" : path;
}

}  // namespace

std::size_t tidy_paths(std::string_view listing, std::span<char> tidied) {
    std::size_t written = 0;
    for (const std::string_view line : split(listing, '\n')) {
        const std::string path = join(resolve(split(line, '/'))) + '\n';
        written += path.copy(&tidied[written], path.size());
    }
    return written;
}
