// Twelve lanes, each a small struct. A lane checks at every byte whether its packet has ended, and
// then takes the next one.

#include <array>

#include "task.hpp"

namespace {

struct Lane {
    const std::uint8_t* at = nullptr;
    const std::uint8_t* end = nullptr;
    std::uint32_t* result = nullptr;  // null while the lane has no packet
    std::uint32_t count = 0;
    State state = 0;
};

}  // namespace

void scan_packets(Automaton automaton, std::span<const std::uint8_t> traffic,
                  std::span<const Packet> packets, std::span<std::uint32_t> alerts) {
    std::array<Lane, 12> lanes;
    std::size_t started = 0;
    std::size_t finished = 0;
    while (finished < packets.size()) {
        for (Lane& lane : lanes) {
            if (lane.at != lane.end) {
                lane.state = automaton.next[lane.state * byte_values + *lane.at++];
                lane.count += lane.state >= automaton.first_alert;
                continue;
            }
            if (lane.result) {
                *lane.result = lane.count;
                lane.result = nullptr;
                ++finished;
            }
            if (started < packets.size()) {
                const std::uint8_t* first = traffic.data() + packets[started].offset;
                lane = {first, first + packets[started].length, &alerts[started], 0, 0};
                ++started;
            }
        }
    }
}
