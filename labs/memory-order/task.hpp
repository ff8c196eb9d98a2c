#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

struct Packet {
    std::uint16_t bytes;
    std::uint16_t delay;  // the microseconds for which it was queued
};

struct Totals {
    std::uint64_t bytes;
    std::uint64_t delay;
};

// One thread, the writer, calls append(). Another, the monitor, calls packets() and totals() at any
// time. Nothing else synchronises the two.
class PacketLog {
public:
    virtual ~PacketLog() = default;

    // Publishes the packet: packets() and totals() must include it if this call happens before
    // theirs, and soon in any case. No other call need follow, as the writer may stop for good.
    virtual void append(Packet packet) = 0;

    // The packets so far, oldest first. The monitor reads them while the writer goes on, so they
    // must stay in place and unchanged until clear().
    virtual std::span<const Packet> packets() = 0;

    // The sums over the packets so far. While the writer runs, the two sums need not agree with
    // each other, or with packets(), on how many packets there are.
    virtual Totals totals() = 0;

    // Empties the log. Neither thread uses it meanwhile.
    virtual void clear() = 0;
};

// Returns an empty log, which will never have to hold more than `capacity` packets. That is less
// than 2^32. This function is not timed.
std::unique_ptr<PacketLog> make_log(std::size_t capacity);
