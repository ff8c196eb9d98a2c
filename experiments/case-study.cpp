// A "did you mean" suggestion, from its first draft to the point at which we stop.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "workbench/experiment.hpp"

namespace {

using experiment::Random;
using experiment::State;
using Words = std::vector<std::string>;

constexpr int longest_word = 31;
constexpr int no_limit = longest_word + 1;

// Made-up words with about the lengths and letter frequencies of English ones.
std::string make_word(Random& random) {
    constexpr std::string_view consonants = "tttnnnsssrrrhhddllccmmfpgwybvk";
    constexpr std::string_view vowels = "eeeeaaaooiiiu";
    std::string word;
    for (unsigned left = random.between(3, 7) + random.below(7); left > 0; --left) {
        const std::string_view letters = random.below(5) < 2 ? vowels : consonants;
        word += letters[random.below(letters.size())];
    }
    return word;
}

struct Inputs {
    Words words;
    Words typed;  // words with one or two letters replaced, inserted or deleted
};

const Inputs& inputs() {
    static const Inputs made = [] {
        Random random(1);
        Inputs all{Words(30'000), Words(24)};
        std::ranges::generate(all.words, [&] { return make_word(random); });
        for (std::string& word : all.typed) {
            word = all.words[random.below(all.words.size())];
            for (int slips = random.one_in(4) ? 2 : 1; slips > 0; --slips) {
                const unsigned slip = random.below(3);
                const auto letter = static_cast<char>('a' + random.below(26));
                word.replace(random.below(word.size()), slip != 0, slip != 1, letter);
            }
        }
        return all;
    }();
    return made;
}

// [draft]
[[gnu::noipa]] int distance_in_table(std::string_view a, std::string_view b) {
    std::vector<std::vector<int>> table(a.size() + 1, std::vector<int>(b.size() + 1));
    std::iota(table[0].begin(), table[0].end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        table[i][0] = static_cast<int>(i);
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const int replace = table[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
            table[i][j] = std::min({replace, table[i - 1][j] + 1, table[i][j - 1] + 1});
        }
    }
    return table[a.size()][b.size()];
}
// [/draft]

// [row]
template <class Cell>
[[gnu::noipa]] int distance_in_row(std::string_view a, std::string_view b) {
    std::array<Cell, longest_word + 1> row;
    std::iota(row.begin(), row.begin() + b.size() + 1, 0);
    for (const char letter : a) {
        int diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const int replace = diagonal + (letter != b[j - 1]);
            diagonal = row[j];
            row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row[b.size()];
}
// [/row]

// Gives up once a whole row is at the limit, since no later row can be lower.
[[gnu::noipa]] int distance_below(std::string_view a, std::string_view b, int limit) {
    std::array<int, longest_word + 1> row;
    std::iota(row.begin(), row.begin() + b.size() + 1, 0);
    for (const char letter : a) {
        int diagonal = row[0]++;
        int lowest = row[0];
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const int replace = diagonal + (letter != b[j - 1]);
            diagonal = row[j];
            row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
            lowest = std::min(lowest, row[j]);
        }
        if (lowest >= limit) {
            return limit;
        }
    }
    return row[b.size()];
}

int length_gap(std::string_view a, std::string_view b) {
    return std::abs(static_cast<int>(a.size()) - static_cast<int>(b.size()));
}

// The first of the nearest words. `distance` may return anything from its limit up for a word
// that is no nearer than that.
template <class Distance>
[[gnu::noipa]] std::size_t nearest_word(Distance distance) {
    int best = no_limit;
    std::size_t nearest = 0;
    for (std::size_t index = 0, count = inputs().words.size(); index < count; ++index) {
        if (const int found = distance(index, best); found < best) {
            best = found;
            nearest = index;
        }
    }
    return nearest;
}

// [letters]
std::uint32_t letters_of(std::string_view word) {
    std::uint32_t letters = 0;
    for (const char letter : word) {
        letters |= 1U << (letter - 'a');
    }
    return letters;
}

// One edit removes at most one letter that `b` lacks, and adds at most one that `a` lacks.
int least_distance(std::uint32_t a, std::uint32_t b) {
    return std::max(std::popcount(a & ~b), std::popcount(b & ~a));
}
// [/letters]

const std::vector<std::uint32_t>& letter_sets() {
    static const std::vector<std::uint32_t> sets = [] {
        std::vector<std::uint32_t> each(inputs().words.size());
        std::ranges::transform(inputs().words, each.begin(), letters_of);
        return each;
    }();
    return sets;
}

template <bool prefetches>
std::size_t nearest_by_letters(std::string_view typed) {
    const Words& words = inputs().words;
    const std::uint32_t* const sets = letter_sets().data();
    const std::uint32_t own = letters_of(typed);
    return nearest_word([&](std::size_t index, int limit) {
        if constexpr (prefetches) {
            __builtin_prefetch(&words[std::min(index + 32, words.size() - 1)]);
        }
        const bool is_out =
            least_distance(own, sets[index]) >= limit || length_gap(typed, words[index]) >= limit;
        return is_out ? limit : distance_below(typed, words[index], limit);
    });
}

// [deepening]
[[gnu::noipa]] std::size_t nearest_by_deepening(std::string_view typed) {
    const Words& words = inputs().words;
    const std::vector<std::uint32_t>& sets = letter_sets();
    const std::uint32_t own = letters_of(typed);
    for (int edits = 0;; ++edits) {
        for (std::size_t index = 0; index < sets.size(); ++index) {
            if (least_distance(own, sets[index]) <= edits &&
                length_gap(typed, words[index]) <= edits &&
                distance_below(typed, words[index], edits + 1) <= edits) {
                return index;
            }
        }
    }
}
// [/deepening]

// How many words pass both of step 5's tests, for each typed word.
double words_past_the_filters() {
    const auto& [words, typed] = inputs();
    double passed = 0;
    for (const std::string& word : typed) {
        nearest_word([&](std::size_t index, int limit) {
            const bool is_out = least_distance(letters_of(word), letter_sets()[index]) >= limit ||
                                length_gap(word, words[index]) >= limit;
            passed += !is_out;
            return is_out ? limit : distance_below(word, words[index], limit);
        });
    }
    return passed / static_cast<double>(typed.size());
}

// Every step must suggest the same words as the first one to run.
std::size_t first_digest = 0;

template <class Suggest>
void add_step(const std::string& name, Suggest suggest) {
    experiment::add(name, [=](State& state) {
        const auto suggest_all = [&] {
            std::size_t digest = 0;
            for (const std::string& typed : inputs().typed) {
                digest = 31 * digest + suggest(typed);
            }
            return digest;
        };
        static const std::size_t own = suggest_all();
        first_digest = first_digest == 0 ? own : first_digest;
        if (own != first_digest) {
            state.SkipWithError("this step suggests other words");
        }
        experiment::time(state, inputs().typed.size(), suggest_all);
    });
}

// A step that calls distance(typed, word, limit) for every word.
template <class Distance>
void add_scan(const std::string& name, Distance distance) {
    add_step(name, [=](std::string_view typed) {
        const Words& words = inputs().words;
        return nearest_word(
            [&](std::size_t index, int limit) { return distance(typed, words[index], limit); });
    });
}

}  // namespace

void experiment::define() {
    using Word = std::string_view;
    add_scan("steps/draft", [](Word a, Word b, int) { return distance_in_table(a, b); });
    add_scan("steps/one row", [](Word a, Word b, int) { return distance_in_row<int>(a, b); });
    add_scan("steps/byte cells",
             [](Word a, Word b, int) { return distance_in_row<std::uint8_t>(a, b); });
    add_scan("steps/lengths", [](Word a, Word b, int limit) {
        return length_gap(a, b) >= limit ? limit : distance_in_row<int>(a, b);
    });
    add_scan("steps/early exit", [](Word a, Word b, int limit) {
        return length_gap(a, b) >= limit ? limit : distance_below(a, b, limit);
    });
    add_step("steps/letter sets", [](Word typed) { return nearest_by_letters<false>(typed); });
    add_step("steps/prefetch", [](Word typed) { return nearest_by_letters<true>(typed); });
    add_step("steps/deepening", [](Word typed) { return nearest_by_deepening(typed); });
    add("passed/letter sets", [](State& state) { report(state, words_past_the_filters); });
}
