#pragma once

#include <cstdint>
#include <span>

// A sequencer reports one byte for each position of a DNA strand. The low two bits are the base
// (A, C, G, T as 0 to 3). The other six say how sure the machine is, and play no part in sorting.
inline constexpr std::uint8_t base_bits = 0b11;

// Each entry of `starts` names the substring of `length` bytes that begins there. Sorts `starts`
// so that their substrings' bases are in dictionary order. Equal substrings go by their start.
//
// Every substring lies within `strand`, which is shorter than 2 GiB. `length` may be zero, and a
// start may occur any number of times.
void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length);
