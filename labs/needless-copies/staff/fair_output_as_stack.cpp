// Needs no container: it walks the listing with plain loops, writes each name to the output, and
// backs up to the previous slash for "..".
#include <cstring>

#include "task.hpp"

std::size_t tidy_paths(std::string_view listing, std::span<char> tidied) {
    std::size_t written = 0;
    for (std::size_t i = 0; i < listing.size(); ++i) {
        const std::size_t root = written;
        while (listing[i] != '\n') {
            const std::size_t start = ++i;
            while (listing[i] != '/' && listing[i] != '\n') {
                ++i;
            }
            const std::string_view name = listing.substr(start, i - start);
            if (name == "..") {
                while (written > root && tidied[--written] != '/') {
                }
            } else if (!name.empty() && name != ".") {
                tidied[written++] = '/';
                std::memcpy(&tidied[written], name.data(), name.size());
                written += name.size();
            }
        }
        if (written == root) {
            tidied[written++] = '/';
        }
        tidied[written++] = '\n';
    }
    return written;
}
