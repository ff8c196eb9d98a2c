// Keeps many lanes busy: when a packet ends, the next one takes its place. Each lane prefetches its
// next entry, and reads it only after all the other lanes have had a step.
#include <algorithm>
#include <array>

#include "task.hpp"

namespace {

constexpr std::size_t most_lanes = 48;

struct Lane {
    const State* entry;  // for the byte at `at`; it has been prefetched
    const std::uint8_t* at;
    const std::uint8_t* last;
    std::uint32_t count;
    std::uint32_t packet;
};

// Advances every lane until one of them is at its last byte, with no test for the end on the way.
void advance(Automaton automaton, std::span<Lane> lanes) {
    std::ptrdiff_t steps = lanes.front().last - lanes.front().at;
    for (const Lane& lane : lanes) {
        steps = std::min(steps, lane.last - lane.at);
    }
    for (std::ptrdiff_t step = 1; step <= steps; ++step) {
        for (Lane& lane : lanes) {
            const State state = *lane.entry;
            lane.count += state >= automaton.first_alert;
            lane.entry = &automaton.next[state * byte_values + lane.at[step]];
            // Unlike a load, a prefetch leaves the core's window before its line has come.
            __builtin_prefetch(lane.entry);
        }
    }
    for (Lane& lane : lanes) {
        lane.at += steps;
    }
}

}  // namespace

void scan_packets(Automaton automaton, std::span<const std::uint8_t> traffic,
                  std::span<const Packet> packets, std::span<std::uint32_t> alerts) {
    const State* const next = automaton.next.data();
    std::array<Lane, most_lanes> lanes;
    std::size_t busy = 0;
    std::uint32_t started = 0;
    while (busy > 0 || started < packets.size()) {
        for (; busy < most_lanes && started < packets.size(); ++started) {
            const auto bytes = traffic.subspan(packets[started].offset, packets[started].length);
            if (bytes.empty()) {
                alerts[started] = 0;
            } else {
                lanes[busy++] = {next + bytes.front(), &bytes.front(), &bytes.back(), 0, started};
            }
        }
        if (busy > 0) {
            advance(automaton, std::span(lanes).first(busy));
        }
        for (std::size_t i = busy; i-- > 0;) {
            if (Lane& lane = lanes[i]; lane.at == lane.last) {
                alerts[lane.packet] = lane.count + (*lane.entry >= automaton.first_alert);
                lane = lanes[--busy];
            }
        }
    }
}
