// What the judge tells a workload about the case that it is to generate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "perflab/random.hpp"

namespace perflab {

// A length or count from least to most, both included, with each order of magnitude equally likely.
// Half of them are a multiple of a usual block size, or next to one.
std::size_t draw_length(Random& random, std::size_t least, std::size_t most);

struct Dimension {
    std::string_view name;
    std::size_t value;
};

// How much a case may cost. A listed one is at most one of the plan's large_shapes.
enum class Scale { small, medium, large, listed };

// The dimensions of one case, apart from its size.
class Dimensions {
public:
    Dimensions() = default;
    // The first ones that are asked for get the `fixed` values, as far as their ranges allow.
    Dimensions(std::uint64_t seed, Scale scale, std::vector<std::size_t> fixed);

    std::size_t get(std::string_view name, std::size_t least, std::size_t most);
    const std::vector<Dimension>& drawn() const { return drawn_; }

private:
    std::size_t draw(std::size_t least, std::size_t most);

    Random random_{0};
    bool round_ = false;
    Scale scale_ = Scale::small;
    std::vector<std::size_t> fixed_;
    std::vector<Dimension> drawn_;
};

struct Case {
    std::size_t size;
    bool timed;
    Random random;
    // How many calls this case has made so far.
    std::size_t call = 0;
    Dimensions dimensions{};
    // In a timed case, its place among the plan's workloads.
    std::size_t workload = 0;

    // Another length or count of an untimed case, the same in each of its calls. The judge draws
    // it as it draws sizes, names it in reports and shrinks it after a failure. Only large cases go
    // beyond a sixteenth of `most`, so for a short range use draw_length() instead.
    std::size_t dimension(const char* name, std::size_t least, std::size_t most) {
        return dimensions.get(name, least, most);
    }

    // For an object that lives long: it should grow while this is true, and shrink while it is not.
    bool growing() const { return call / 50 % 2 == 0; }
};

}  // namespace perflab
