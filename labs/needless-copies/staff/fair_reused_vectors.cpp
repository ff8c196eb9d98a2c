// Keeps the starter's three steps, but with views, vectors that every path reuses, and a join that
// writes straight to the output.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

using Views = std::vector<std::string_view>;

void split(std::string_view text, char separator, Views& pieces) {
    pieces.clear();
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (end > start) {
            pieces.push_back(text.substr(start, end - start));
        }
        start = end + 1;
    }
}

void resolve(const Views& names, Views& kept) {
    kept.clear();
    for (const std::string_view name : names) {
        if (name == "..") {
            if (!kept.empty()) {
                kept.pop_back();
            }
        } else if (name != ".") {
            kept.push_back(name);
        }
    }
}

char* join(const Views& names, char* out) {
    for (const std::string_view name : names) {
        *out++ = '/';
        out = std::ranges::copy(name, out).out;
    }
    if (names.empty()) {
        *out++ = '/';
    }
    *out++ = '\n';
    return out;
}

}  // namespace

std::size_t tidy_paths(std::string_view listing, std::span<char> tidied) {
    Views names, kept;
    char* out = tidied.data();
    while (!listing.empty()) {
        const std::string_view line = listing.substr(0, listing.find('\n'));
        listing.remove_prefix(line.size() + 1);
        split(line, '/', names);
        resolve(names, kept);
        out = join(kept, out);
    }
    return out - tidied.data();
}
