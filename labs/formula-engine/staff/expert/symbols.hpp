// The series and records by name, in one flat table that is sized once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "program.hpp"

class Symbols {
public:
    explicit Symbols(std::size_t most) : slots_(std::bit_ceil(4 * most + 1)) {
        entries_.reserve(most);
    }

    const Operand* find(std::string_view name) const {
        const std::uint32_t entry = slots_[slot_of(name, words_of(name))];
        return entry == 0 ? nullptr : &entries_[entry - 1].value;
    }

    void add(std::string_view name, Operand value) {
        const Words words = words_of(name);
        entries_.push_back({words, name, value});
        slots_[slot_of(name, words)] = static_cast<std::uint32_t>(entries_.size());
    }

private:
    // Four overlapping pieces, which cover a name of up to 32 bytes with no loop to mispredict.
    using Words = std::array<std::uint64_t, 4>;

    struct Entry {
        Words words;
        std::string_view name;
        Operand value;
    };

    static Words words_of(std::string_view name) {
        const auto word_at = [&](std::size_t offset) {
            std::uint64_t word;
            std::memcpy(&word, name.data() + std::min(offset, name.size() - 8), sizeof word);
            return word;
        };
        if (name.size() >= 8) {
            return {word_at(0), word_at(8), word_at(16), word_at(name.size())};
        }
        Words words{};
        name.copy(reinterpret_cast<char*>(words.data()), 8);
        return words;
    }

    // The slot that holds the name, or else the empty one where it belongs.
    std::size_t slot_of(std::string_view name, const Words& words) const {
        std::uint64_t hash = 0;
        for (const std::uint64_t word : words) {
            hash = std::rotr((hash ^ word) * 0x9e3779b97f4a7c15, 40);
        }
        for (;; ++hash) {
            const std::size_t slot = hash & (slots_.size() - 1);
            if (slots_[slot] == 0) {
                return slot;
            }
            const Entry& entry = entries_[slots_[slot] - 1];
            const bool same_words =
                ((entry.words[0] ^ words[0]) | (entry.words[1] ^ words[1]) |
                 (entry.words[2] ^ words[2]) | (entry.words[3] ^ words[3])) == 0;
            if (same_words && entry.name.size() == name.size() &&
                (name.size() <= 32 || entry.name == name)) {
                return slot;
            }
        }
    }

    std::vector<std::uint32_t> slots_;  // an entry's position from 1, or 0
    std::vector<Entry> entries_;
};
