// Sorts the packets by length and scans them in groups of 16. A group runs in step for the length
// of its shortest packet, and what is left of the others is scanned one packet at a time.

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "task.hpp"

void scan_packets(Automaton automaton, std::span<const std::uint8_t> traffic,
                  std::span<const Packet> packets, std::span<std::uint32_t> alerts) {
    constexpr std::size_t group_size = 16;
    std::vector<std::size_t> order(packets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return packets[i].length; });

    for (std::size_t first = 0; first < order.size(); first += group_size) {
        const std::size_t lanes = std::min(group_size, order.size() - first);
        std::array<const std::uint8_t*, group_size> bytes{};
        std::array<State, group_size> states{};
        std::array<std::uint32_t, group_size> counts{};
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            bytes[lane] = traffic.data() + packets[order[first + lane]].offset;
        }
        const auto step = [&](std::size_t lane, std::size_t i) {
            states[lane] = automaton.next[states[lane] * byte_values + bytes[lane][i]];
            counts[lane] += states[lane] >= automaton.first_alert;
        };

        const std::size_t shortest = packets[order[first]].length;
        for (std::size_t i = 0; i < shortest; ++i) {
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                step(lane, i);
            }
        }
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const std::size_t packet = order[first + lane];
            for (std::size_t i = shortest; i < packets[packet].length; ++i) {
                step(lane, i);
            }
            alerts[packet] = counts[lane];
        }
    }
}
