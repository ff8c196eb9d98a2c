#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

using State = std::uint16_t;
constexpr std::size_t byte_values = 256;

// The signatures of known attacks, compiled into a state machine with at least one state.
struct Automaton {
    // In state s, the byte b leads to state next[s * byte_values + b].
    std::span<const State> next;
    // Entering this state, or a higher one, raises an alert.
    State first_alert;
};

// A packet's place in the traffic. It may be empty.
struct Packet {
    std::uint32_t offset;
    std::uint32_t length;
};

// Feeds the bytes of each packet to the automaton, starting from state 0 every time, and sets
// alerts[i] to the number of bytes of packets[i] that raise an alert. Every packet lies within
// `traffic`, which is shorter than 2 GiB. Packets may come in any order, and may overlap.
// `packets` and `alerts` have the same length, which may be zero.
void scan_packets(Automaton automaton, std::span<const std::uint8_t> traffic,
                  std::span<const Packet> packets, std::span<std::uint32_t> alerts);
