// Keeps 48 lanes busy and prefetches each one's next entry, but tests for the end of the packet at
// every byte.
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
        for (Lane *lane = lanes.data(), *end = lane + busy; lane != end;) {
            const State state = *lane->entry;
            lane->count += state >= automaton.first_alert;
            if (lane->at == lane->last) [[unlikely]] {
                alerts[lane->packet] = lane->count;
                *lane = *--end;
                --busy;
                continue;
            }
            // Unlike a load, a prefetch leaves the core's window before its line has come.
            lane->entry = next + state * byte_values + *++lane->at;
            __builtin_prefetch(lane->entry);
            ++lane;
        }
    }
}
