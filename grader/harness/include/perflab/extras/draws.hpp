// More ways to draw inputs from a Random.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include "perflab/case.hpp"
#include "perflab/random.hpp"

namespace perflab {

// From low up to high, in 2^24 even steps.
inline float uniform(Random& random, float low, float high) {
    return low + (high - low) * 0x1p-24F * static_cast<float>(random.below(1 << 24));
}

// Every bit at random, eight bytes at a time.
template <class T>
    requires std::has_unique_object_representations_v<T>
void fill_bits(Random& random, std::span<T> values) {
    random.fill({reinterpret_cast<std::uint8_t*>(values.data()), values.size_bytes()});
}

// An integer from low to high, both included. It is often at an end, or next to a power of two,
// where a narrower or signed type gives out.
template <std::integral T>
T draw_value(Random& random, T low = std::numeric_limits<T>::min(),
             T high = std::numeric_limits<T>::max()) {
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t width = static_cast<std::uint64_t>(high) - first;
    const std::uint64_t choice = random.next();
    std::uint64_t offset = random.next();
    if (choice % 8 == 0) {
        offset = offset % 3;
    } else if (choice % 8 == 1) {
        offset = width - offset % 3;
    } else if (choice % 8 == 2) {
        offset = (std::uint64_t{1} << (choice >> 3) % (8 * sizeof(T))) + offset % 3 - 1 - first;
    } else if (choice % 8 == 3) {
        offset >>= 63 - (choice >> 3) % (8 * sizeof(T));
    }
    return static_cast<T>(first + (offset <= width ? offset : offset % (width + 1)));
}

// Integers from low to high, in a texture that differs from call to call: all at the top, which
// overflows a narrow sum; all equal, which overflows a narrow count; in runs; or each on its own.
template <std::integral T>
void fill_values(Random& random, std::span<T> values, T low = std::numeric_limits<T>::min(),
                 T high = std::numeric_limits<T>::max()) {
    const std::uint64_t texture = random.next() % 6;
    if (texture < 2) {
        std::ranges::fill(values, texture == 0 ? high : draw_value(random, low, high));
        return;
    }
    // A long input has longer runs, which keeps it cheap to draw.
    const std::size_t shortest = values.size() / 50'000 + 1;
    const std::size_t longest = texture == 2 ? values.size() / 4 + shortest : shortest;
    while (!values.empty()) {
        const std::size_t run = std::min<std::size_t>(random.between(1, longest), values.size());
        std::ranges::fill(values.first(run), draw_value(random, low, high));
        values = values.subspan(run);
    }
}

template <class Range>
void shuffle(Random& random, Range&& values) {
    for (std::size_t left = std::size(values); left > 1; --left) {
        std::swap(values[left - 1], values[random.below(left)]);
    }
}

// One element of a range that is not empty.
template <class Range>
auto pick(Random& random, const Range& choices) {
    return choices[random.below(std::size(choices))];
}

}  // namespace perflab
