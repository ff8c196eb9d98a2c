// Draws lengths where mistakes gather. It uses only integers, so that every machine draws the same.
#pragma once

#include <cstddef>
#include <cstdint>

#include "perflab/random.hpp"

namespace perflab {

// A number from part `part` of the range from least to most, which is cut into `parts` that are
// equally long on a logarithmic scale.
std::size_t log_uniform(Random& random, std::size_t least, std::size_t most, std::size_t part = 0,
                        std::size_t parts = 1);

// Perhaps moves a length down to a multiple of a block size, or next to one. If `round`, it always
// becomes a multiple of a large one.
std::size_t near_a_block(Random& random, std::size_t length, bool round);

// In one case of three every dimension is round, as a fast path for whole tiles requires.
inline bool is_round(std::uint64_t seed) { return Random(seed).one_in(3); }

}  // namespace perflab
