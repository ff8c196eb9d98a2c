#include "judge/lengths.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "perflab/case.hpp"

namespace perflab {
namespace {

constexpr std::array<std::size_t, 24> block_sizes{1,   2,   4,    6,    8,    12,   16,    24,
                                                  32,  48,  64,   96,   100,  128,  192,   256,
                                                  384, 512, 1000, 1024, 2048, 4096, 16384, 65536};
constexpr int fraction_bits = 20;
constexpr std::uint64_t fixed_one = std::uint64_t{1} << fraction_bits;

// A logarithm to base 2 in fixed point, which is a straight line between powers of two.
std::uint64_t logarithm(std::uint64_t number) {
    const std::uint64_t whole = std::bit_width(number | 1) - 1;
    return whole * fixed_one + (number << fraction_bits >> whole) - fixed_one;
}

std::uint64_t power(std::uint64_t exponent) {
    return (fixed_one + exponent % fixed_one) << (exponent / fixed_one) >> fraction_bits;
}

}  // namespace

std::size_t log_uniform(Random& random, std::size_t least, std::size_t most, std::size_t part,
                        std::size_t parts) {
    // Counted from 2, so that 0 has a logarithm and is not much likelier than its neighbours.
    const std::uint64_t low = logarithm(least + 2);
    const std::uint64_t width = logarithm(most + 3) - low + 1;
    const std::uint64_t exponent = low + (part * width + random.next() % width) / parts;
    return std::clamp<std::size_t>(power(exponent) - 2, least, most);
}

std::size_t near_a_block(Random& random, std::size_t length, bool round) {
    if (length == 0 || (!round && random.one_in(2))) {
        return length;
    }
    const auto fitting = static_cast<std::size_t>(std::ranges::upper_bound(block_sizes, length) -
                                                  block_sizes.begin());
    const std::size_t choices = round ? std::min<std::size_t>(fitting, 4) : fitting;
    const std::size_t block = block_sizes[fitting - 1 - random.next() % choices];
    return length / block * block + (round ? 0 : random.next() % 3 - 1);
}

std::size_t draw_length(Random& random, std::size_t least, std::size_t most) {
    most = std::max(least, most);
    if (random.one_in(16)) {
        return most;
    }
    return std::clamp(near_a_block(random, log_uniform(random, least, most), false), least, most);
}

// The generator is not the case's own, so fixing a dimension changes no other draw.
Dimensions::Dimensions(std::uint64_t seed, Scale scale, std::vector<std::size_t> fixed)
    : random_(~seed), round_(is_round(seed)), scale_(scale), fixed_(std::move(fixed)) {}

std::size_t Dimensions::get(std::string_view name, std::size_t least, std::size_t most) {
    if (const auto known = std::ranges::find(drawn_, name, &Dimension::name);
        known != drawn_.end()) {
        return known->value;
    }
    const std::size_t index = drawn_.size();
    const bool listed = scale_ == Scale::listed && index < fixed_.size();
    most = std::max({least, most, listed ? fixed_[index] : 0});
    const std::size_t value = index < fixed_.size() ? fixed_[index] : draw(least, most);
    drawn_.push_back({name, std::clamp(value, least, most)});
    return drawn_.back().value;
}

std::size_t Dimensions::draw(std::size_t least, std::size_t most) {
    constexpr std::size_t most_when_small = 40;
    if (scale_ == Scale::small || scale_ == Scale::listed) {
        return least + random_.below(std::min(most - least, most_when_small) + 1);
    }
    if (scale_ == Scale::medium) {
        most = std::max(most / 16, std::min(most, least + 16));
        most = std::max(least, most);
    }
    // The top of the range gets a share of its own, so that several dimensions are large at once.
    const std::size_t from = random_.one_in(4) ? std::max(least, most - most / 8) : least;
    return near_a_block(random_, log_uniform(random_, from, most), round_);
}

}  // namespace perflab
