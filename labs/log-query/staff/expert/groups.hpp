// The groups in one flat hash table, with their labels' text in an arena.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <vector>

#include "value.hpp"

struct Group {
    static constexpr std::int64_t no_max = std::numeric_limits<std::int64_t>::min();

    std::array<Value, 2> key;
    std::uint64_t hash = 0;
    std::int64_t count = 0;
    std::uint64_t sum = 0;  // unsigned, so that it wraps round
    std::int64_t max = no_max;
};

class Groups {
public:
    void add(const Value& first, const Value& second, const Value& measure) {
        Group& group = find(first, second, mix(second, mix(first, 0)));
        ++group.count;
        group.sum += measure.number;
        group.max =
            std::max(group.max, measure.type == Value::integer ? measure.number : Group::no_max);
    }

    void merge(const Groups& other) {
        for (const Group& theirs : other.groups_) {
            Group& group = find(theirs.key[0], theirs.key[1], theirs.hash);
            group.count += theirs.count;
            group.sum += theirs.sum;
            group.max = std::max(group.max, theirs.max);
        }
    }

    std::span<const Group> all() const { return groups_; }

private:
    static std::uint64_t mix(const Value& value, std::uint64_t hash) {
        hash += value.text.empty() ? value.number : std::hash<std::string_view>()(value.text);
        return std::rotr(hash * 0x9e3779b97f4a7c15, 40);
    }

    Group& find(const Value& first, const Value& second, std::uint64_t hash) {
        std::size_t slot = hash & (slots_.size() - 1);
        for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
            Group& group = groups_[slots_[slot] - 1];
            if (group.hash == hash && group.key[0] == first && group.key[1] == second) {
                return group;
            }
        }
        groups_.push_back({{kept(first), kept(second)}, hash});
        slots_[slot] = static_cast<std::uint32_t>(groups_.size());
        if (4 * groups_.size() > slots_.size()) {
            grow();
        }
        return groups_.back();
    }

    Value kept(Value value) {
        if (const std::size_t size = value.text.size()) {
            char* const copy = static_cast<char*>(arena_.allocate(size, 1));
            value.text = {copy, value.text.copy(copy, size)};
        }
        return value;
    }

    void grow() {
        slots_.assign(4 * slots_.size(), 0);
        for (std::uint32_t position = 1; const Group& group : groups_) {
            std::size_t slot = group.hash & (slots_.size() - 1);
            while (slots_[slot] != 0) {
                slot = (slot + 1) & (slots_.size() - 1);
            }
            slots_[slot] = position++;
        }
    }

    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(256);  // a position from 1, or 0
    std::vector<Group> groups_;
    std::pmr::monotonic_buffer_resource arena_;
};
