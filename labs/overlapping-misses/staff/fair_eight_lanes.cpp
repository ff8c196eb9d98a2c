// The reference's groups, with only eight packets in each.
#include <algorithm>
#include <array>

#include "task.hpp"

namespace {

constexpr std::size_t lanes = 8;

void scan_group(Automaton automaton, std::span<const std::uint8_t> traffic,
                std::span<const Packet> group, std::span<std::uint32_t> alerts) {
    std::array<std::size_t, lanes> states{};
    std::array<std::uint32_t, lanes> counts{};
    const std::uint32_t steps = std::ranges::max(group, {}, &Packet::length).length;
    for (std::uint32_t at = 0; at < steps; ++at) {
        for (std::size_t lane = 0; lane < group.size(); ++lane) {
            if (at < group[lane].length) {
                const std::uint8_t byte = traffic[group[lane].offset + at];
                states[lane] = automaton.next[states[lane] * byte_values + byte];
                counts[lane] += states[lane] >= automaton.first_alert;
            }
        }
    }
    std::copy_n(counts.begin(), group.size(), alerts.begin());
}

}  // namespace

void scan_packets(Automaton automaton, std::span<const std::uint8_t> traffic,
                  std::span<const Packet> packets, std::span<std::uint32_t> alerts) {
    for (std::size_t first = 0; first < packets.size(); first += lanes) {
        const std::size_t count = std::min(lanes, packets.size() - first);
        scan_group(automaton, traffic, packets.subspan(first, count), alerts.subspan(first, count));
    }
}
