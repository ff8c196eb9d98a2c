#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Setup<State> next{this, "next"};
    Input<State> first_alert{this, "first_alert"};
    Input<std::uint8_t> traffic{this, "traffic"};
    Input<Packet> packets{this, "packets"};
    Output<std::uint32_t> alerts{this, "alerts"};

    void call() { scan_packets({next, first_alert[0]}, traffic, packets, alerts); }
};
