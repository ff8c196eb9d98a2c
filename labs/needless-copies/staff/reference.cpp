#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

// Removes everything up to the next separator from `text`, and returns it.
std::string_view take(std::string_view& text, char separator) {
    const std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    return piece;
}

// The views in `kept` look into the same text as `line`.
void resolve(std::string_view line, std::vector<std::string_view>& kept) {
    kept.clear();
    while (!line.empty()) {
        const std::string_view name = take(line, '/');
        if (name == "..") {
            if (!kept.empty()) {
                kept.pop_back();
            }
        } else if (!name.empty() && name != ".") {
            kept.push_back(name);
        }
    }
}

// The only place where characters are copied. Returns the end of what it wrote.
char* write_path(const std::vector<std::string_view>& names, char* out) {
    for (const std::string_view name : names) {
        *out++ = '/';
        out += name.copy(out, name.size());
    }
    if (names.empty()) {
        *out++ = '/';
    }
    *out++ = '\n';
    return out;
}

}  // namespace

std::size_t tidy_paths(std::string_view listing, std::span<char> tidied) {
    std::vector<std::string_view> kept;  // outside the loop, so that it keeps its block
    char* out = tidied.data();
    while (!listing.empty()) {
        resolve(take(listing, '\n'), kept);
        out = write_path(kept, out);
    }
    return out - tidied.data();
}
