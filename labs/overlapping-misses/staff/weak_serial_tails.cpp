// Runs 16 packets in step only until the shortest ends, and scans the rest one packet at a time.
#include <algorithm>
#include <array>

#include "task.hpp"

void scan_packets(Automaton automaton, std::span<const std::uint8_t> traffic,
                  std::span<const Packet> packets, std::span<std::uint32_t> alerts) {
    constexpr std::size_t group_size = 16;
    for (std::size_t first = 0; first < packets.size(); first += group_size) {
        const std::size_t lanes = std::min(group_size, packets.size() - first);
        std::array<const std::uint8_t*, group_size> bytes{};
        std::array<State, group_size> states{};
        std::array<std::uint32_t, group_size> counts{};
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            bytes[lane] = traffic.data() + packets[first + lane].offset;
        }
        const auto step = [&](std::size_t lane, std::size_t i) {
            states[lane] = automaton.next[states[lane] * byte_values + bytes[lane][i]];
            counts[lane] += states[lane] >= automaton.first_alert;
        };

        const std::size_t shortest =
            std::ranges::min(packets.subspan(first, lanes), {}, &Packet::length).length;
        for (std::size_t i = 0; i < shortest; ++i) {
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                step(lane, i);
            }
        }
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const std::size_t packet = first + lane;
            for (std::size_t i = shortest; i < packets[packet].length; ++i) {
                step(lane, i);
            }
            alerts[packet] = counts[lane];
        }
    }
}
