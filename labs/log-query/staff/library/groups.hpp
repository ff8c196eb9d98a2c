// The groups in Abseil's flat hash map.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>  // which some releases of Abseil need first
#endif

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <vector>

#include "value.hpp"

template <class State>
State AbslHashValue(State state, const Value& value) {
    return State::combine(std::move(state), value.number, value.text);
}

struct Group {
    static constexpr std::int64_t no_max = std::numeric_limits<std::int64_t>::min();

    std::array<Value, 2> key;
    std::int64_t count = 0;
    std::uint64_t sum = 0;
    std::int64_t max = no_max;
};

class Groups {
public:
    void add(const Value& first, const Value& second, const Value& measure) {
        const std::int64_t max = measure.type == Value::integer ? measure.number : Group::no_max;
        add({{first, second}, 1, static_cast<std::uint64_t>(measure.number), max});
    }

    void merge(const Groups& other) {
        for (const Group& theirs : other.groups_) {
            add(theirs);
        }
    }

    std::span<const Group> all() const { return groups_; }

private:
    void add(const Group& more) {
        const auto place = positions_.lazy_emplace(more.key, [&](const auto& construct) {
            groups_.push_back({{kept(more.key[0]), kept(more.key[1])}});
            construct(groups_.back().key, groups_.size() - 1);
        });
        Group& group = groups_[place->second];
        group.count += more.count;
        group.sum += more.sum;
        group.max = std::max(group.max, more.max);
    }

    Value kept(Value value) {
        char* const copy = static_cast<char*>(arena_.allocate(value.text.size() + 1, 1));
        value.text = {copy, value.text.copy(copy, value.text.size())};
        return value;
    }

    absl::flat_hash_map<std::array<Value, 2>, std::size_t> positions_;
    std::vector<Group> groups_;
    std::pmr::monotonic_buffer_resource arena_;
};
