#include "perflab/workload.hpp"

#include <array>
#include <string>
#include <string_view>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

using namespace std::string_view_literals;

constexpr std::size_t timed_paths = 14'000;

// Eight letters come from each draw.
void add_word(perflab::Random& random, std::size_t length, std::string& text) {
    const std::size_t end = text.size() + length;
    while (text.size() < end) {
        const std::uint64_t letters = (random.next() & 0x0f0f0f0f0f0f0f0f) + 0x6161616161616161;
        text.append(reinterpret_cast<const char*>(&letters), sizeof letters);
    }
    text.resize(end);
}

void add_usual_path(perflab::Random& random, std::string& text) {
    constexpr std::array endings{".h", ".c", ".hpp", ".cpp"};
    for (std::size_t left = random.between(4, 8); left > 0; --left) {
        text += '/';
        const std::uint32_t kind = random.below(64);
        if (kind < 6) {
            text += "..";
        } else if (kind < 8) {
            text += '.';
        } else if (kind == 8) {
            text += '.';  // a hidden folder
            add_word(random, random.between(1, 8), text);
        } else if (kind > 9) {
            // Most are too long for a std::string to hold without the heap.
            add_word(random, random.between(random.one_in(2) ? 2 : 16, 30), text);
        }
    }
    text += '/';
    add_word(random, random.between(8, 27), text);
    text += perflab::pick(random, endings);
}

void add_awkward_name(perflab::Random& random, std::string& text) {
    constexpr std::array names{"",   "",    ".",   "..",  "..",   "..", "...", ".a",
                               "a.", "..a", "a..", ".a.", "....", "a",  "a b", "é"};
    // The last three differ from '/', '\n' and '.' only in their top bit.
    constexpr auto odd_bytes = ".\\\r\t\0\xff\xaf\x8a\xae"sv;
    text += '/';
    const std::uint32_t kind = random.below(64);
    if (kind < 50) {
        text += perflab::pick(random, names);
    } else if (kind < 60) {
        add_word(random, random.between(1, 40), text);
    } else if (kind == 60) {
        add_word(random, perflab::draw_length(random, 1, 300), text);
    } else {
        for (std::size_t left = random.between(1, 3); left > 0; --left) {
            const auto byte = static_cast<char>(random.below(256));
            const bool any = random.one_in(2) && byte != '/' && byte != '\n';
            text += any ? byte : perflab::pick(random, odd_bytes);
        }
    }
}

void add_awkward_names(perflab::Random& random, std::size_t count, std::string& text) {
    for (; count > 0; --count) {
        add_awkward_name(random, text);
    }
}

void add_copies(std::string_view piece, std::size_t count, std::string& text) {
    for (; count > 0; --count) {
        text += piece;
    }
}

// Names of every kind, one name over and over, or a descent that is partly or wholly undone.
void add_many_names(perflab::Random& random, std::size_t count, std::string& text) {
    const std::uint32_t kind = random.below(4);
    if (kind == 0) {
        add_awkward_names(random, count, text);
    } else if (kind == 1) {
        add_copies(perflab::pick(random, std::array{"/", "/.", "/..", "/a", "/a/.."}), count, text);
    } else {
        for (std::size_t left = count; left > 0; --left) {
            text += '/';
            add_word(random, random.between(1, 2), text);
        }
        const std::size_t some = perflab::draw_length(random, 0, count);
        add_copies("/..", kind == 2 ? some : count + 1 - some, text);
    }
}

void add_long_name(perflab::Random& random, std::size_t length, std::string& text) {
    text += '/';
    if (random.one_in(4)) {
        text.append(length, '.');
    } else {
        add_word(random, length, text);
    }
}

std::string timed_listing(perflab::Case& test) {
    std::string listing;
    for (std::size_t path = 0; path < test.size; ++path) {
        add_usual_path(test.random, listing);
        listing += '\n';
    }
    return listing;
}

// Awkward paths among usual ones. One may have very many names, and one a very long name.
std::string untimed_listing(perflab::Case& test) {
    perflab::Random& random = test.random;
    const std::size_t depth = test.dimension("depth", 0, 80'000);
    const std::size_t name_length = test.dimension("name length", 0, 140'000);
    const std::size_t deep_path = random.below(test.size);
    const std::size_t long_path = random.below(test.size);
    // Usual paths are long: they would make a short listing hard to read, and a long one slow.
    const bool all_awkward = test.size <= 4 || test.size > 2 * timed_paths;
    const std::uint32_t usual_thirds = all_awkward ? 0 : random.below(4);
    const std::uint32_t most_names = test.size > 2 * timed_paths ? 3 : 6;
    std::string listing;
    for (std::size_t path = 0; path < test.size; ++path) {
        if (random.below(3) < usual_thirds) {
            add_usual_path(random, listing);
        } else {
            add_awkward_names(random, random.between(1, most_names), listing);
        }
        if (path == deep_path && depth > 0) {
            add_many_names(random, depth, listing);
            add_awkward_names(random, random.below(3), listing);
        }
        if (path == long_path && name_length > 0) {
            add_long_name(random, name_length, listing);
            add_awkward_names(random, random.below(3), listing);
        }
        listing += '\n';
    }
    return listing;
}

struct Tidied {
    std::string text;
    std::size_t source;  // the place in the listing that text[watched] comes from
};

Tidied tidy(std::span<const char> listing, std::size_t watched = 0) {
    Tidied result{"", listing.size()};
    std::string& text = result.text;
    // The piece ends just before `end` in the listing.
    const auto add = [&](const std::string& piece, std::size_t end) {
        const std::size_t before = text.size();
        text += piece;
        if (before <= watched && watched < text.size()) {
            result.source = end - (text.size() - watched);
        }
    };
    std::string piece;  // a slash and its name
    std::size_t path_start = 0;
    for (std::size_t at = 0; at < listing.size(); ++at) {
        const char byte = listing[at];
        if (byte == '/' || byte == '\n') {
            if (piece == "/.."sv) {
                text.resize(text.size() > path_start ? text.rfind('/') : path_start);
            } else if (piece != "/"sv && piece != "/."sv) {
                add(piece, at);
            }
            piece.clear();
        }
        if (byte == '\n') {
            add(text.size() == path_start ? "/\n" : "\n", at + 1);
            path_start = text.size();
        } else {
            piece += byte;
        }
    }
    // Where the answer goes on for too long, the last line is to blame.
    if (watched >= text.size() && !listing.empty()) {
        result.source = listing.size() - 1;
    }
    return result;
}

struct PathWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_paths,
                // An edge size gets deeper paths and longer names than a small size does.
                .edge_sizes = {1, 2, 3, 64},
                .largest_size = 70'000,
                .size_name = "paths"};
    }

    void generate(perflab::Case& test) override {
        std::string listing = test.timed ? timed_listing(test) : untimed_listing(test);
        if (!test.timed && test.random.one_in(5)) {
            listing = tidy(listing).text;  // so that the answer fills the output to its end
        }
        given.listing.assign(listing);
        given.tidied.resize(given.listing.size());
        given.written.resize(1);
    }

    void check() const override {
        const std::string expected = tidy(given.listing).text;
        const std::uint64_t written = expected.size();
        perflab::expect_equal(answer.tidied, expected);
        perflab::expect_equal(answer.written, {&written, 1});
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& /*input*/,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        if (&wrong != &answer.tidied) {
            return std::nullopt;
        }
        return tidy(given.listing, index).source;
    }
};

}  // namespace

PERFLAB_WORKLOAD(PathWorkload)
