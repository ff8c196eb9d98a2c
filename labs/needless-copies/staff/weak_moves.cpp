// Moves and reserves wherever it can, but every line and name still becomes a string.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "task.hpp"

namespace {

// The pieces between separators, without the empty ones.
std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> pieces;
    pieces.reserve(16);
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (end > start) {
            pieces.push_back(text.substr(start, end - start));
        }
        start = end + 1;
    }
    return pieces;
}

std::vector<std::string> resolve(std::vector<std::string> names) {
    std::vector<std::string> kept;
    kept.reserve(names.size());
    for (std::string& name : names) {
        if (name == "..") {
            if (!kept.empty()) {
                kept.pop_back();
            }
        } else if (name != ".") {
            kept.push_back(std::move(name));
        }
    }
    return kept;
}

std::string join(const std::vector<std::string>& names) {
    std::string path;
    path.reserve(256);
    for (const std::string& name : names) {
        path += '/';
        path += name;
    }
    if (path.empty()) {
        path += '/';
    }
    return path;
}

}  // namespace

std::size_t tidy_paths(std::string_view listing, std::span<char> tidied) {
    std::size_t written = 0;
    for (const std::string& line : split(std::string(listing), '\n')) {
        const std::string path = join(resolve(split(line, '/'))) + '\n';
        written += path.copy(&tidied[written], path.size());
    }
    return written;
}
