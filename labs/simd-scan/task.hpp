#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// Writes the offset of each separator in `text` to `offsets`, in order, and returns their number.
// A separator is a comma or a line feed that has an even number of double quotes before it.
//
// `text` is shorter than 2 GiB, may be empty, and may hold any bytes, zero included. It may start
// at any address and end inside quotes. Nothing before or after it may be read.
//
// `offsets` has room for every comma and line feed in `text`, quoted or not, and for 64 entries
// more. What you leave in it after the last separator is ignored.
std::size_t find_separators(std::string_view text, std::span<std::uint32_t> offsets);
