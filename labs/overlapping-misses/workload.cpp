#include "perflab/workload.hpp"

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_states = 4096;
constexpr std::size_t most_states = 65'536;
constexpr std::size_t timed_bytes = 700'000;

std::vector<Packet> timed_packets(perflab::Random& random) {
    std::vector<Packet> packets;
    for (std::uint32_t used = 0; used < timed_bytes; used += packets.back().length) {
        packets.push_back({used, random.between(40, 1500)});
    }
    return packets;
}

// Sets the offsets: in order or not, and back to back, with gaps or overlapping.
void place(perflab::Random& random, std::span<Packet> packets) {
    std::vector<Packet*> order;
    for (Packet& packet : packets) {
        order.push_back(&packet);
    }
    if (random.one_in(2)) {
        perflab::shuffle(random, order);
    }
    const std::uint32_t widest_gap = random.one_in(2) ? 0 : 3;
    const bool overlap = random.one_in(4);
    for (std::uint32_t used = 0; Packet* packet : order) {
        packet->offset = used + random.between(0, widest_gap);
        used = packet->offset + (overlap ? random.between(0, packet->length) : packet->length);
    }
}

class ScanWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_states,
                .items = timed_bytes,
                .edge_sizes = {63, 127, 128, 255},
                .largest_size = most_states - 1,
                // A jumbo packet whose length, cut to 16 bits, is less than the usual ones'.
                .large_shapes = {{40, 900, 65'537, 2000},
                                 {40, 900, 65'540, 2000},
                                 {100, 900, 65'536, 2000},
                                 {100, 900, 131'073, 2000}},
                // Tables of one size in a row, so that a new one turns up at an old one's address.
                .long_lives = {12, 12, 12, 12, 12, 12},
                .long_calls = 60,
                .size_name = "highest state"};
    }

    void setup(perflab::Case& test) override {
        states_ = std::clamp<std::size_t>(test.timed ? test.size : test.size + 1, 1, most_states);
        const std::span<State> next = given.next.resize(states_ * byte_values);
        perflab::fill_bits(test.random, next);
        for (State& state : next) {
            state = static_cast<State>(state * states_ >> 16);
        }
        // Left to chance, a large automaton would hardly ever enter its highest state.
        for (std::size_t at = 0; !test.timed && at < next.size(); at += 251) {
            next[at] = static_cast<State>(states_ - 1);
        }
    }

    void generate(perflab::Case& test) override {
        given.first_alert.assign(draw_first_alert(test));
        const std::vector<Packet> packets =
            test.timed ? timed_packets(test.random) : untimed_packets(test);
        std::uint32_t end = 0;
        for (const Packet& packet : packets) {
            end = std::max(end, packet.offset + packet.length);
        }
        given.packets.assign(packets);
        test.random.fill(given.traffic.resize(end));
        given.alerts.resize(packets.size());
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input == &given.packets) {
            return index;
        }
        if (&input == &given.traffic && given.packets[index].length > 0) {
            return given.packets[index].offset;
        }
        return std::nullopt;
    }

    void check() const override {
        std::vector<std::uint32_t> expected;
        for (const auto [offset, length] : given.packets) {
            std::uint32_t& count = expected.emplace_back(0);
            for (std::size_t at = 0, state = 0; at < length; ++at) {
                state = given.next[state * byte_values + given.traffic[offset + at]];
                count += state >= given.first_alert[0];
            }
        }
        perflab::expect_equal(answer.alerts, expected);
    }

private:
    State draw_first_alert(perflab::Case& test) const {
        perflab::Random& random = test.random;
        if (test.timed || random.one_in(2)) {
            return random.between(states_ / 4, states_ * 3 / 4);
        }
        if (random.one_in(4)) {
            return perflab::draw_value<State>(random);
        }
        // Nearly every byte raises an alert, which overflows a narrow count, or hardly any does.
        return random.one_in(3) ? states_ - 1 : random.below(2);
    }

    std::vector<Packet> untimed_packets(perflab::Case& test) const {
        perflab::Random& random = test.random;
        // A byte costs more in a large table.
        const std::size_t most_bytes = states_ <= 2 * timed_states ? 1'200'000 : 250'000;
        std::vector<Packet> packets(test.dimension("packets", 0, 80'000));
        const std::size_t usual =
            test.dimension("usual length", 0, most_bytes / (packets.size() + 1));
        const std::size_t jumbo = test.dimension("jumbo length", 0, 140'000);

        const std::uint32_t spread = random.below(4);
        for (Packet& packet : packets) {
            packet.length = spread == 0        ? usual
                            : spread == 1      ? random.between(0, usual)
                            : spread == 2      ? perflab::draw_length(random, 0, usual)
                            : random.one_in(8) ? usual
                                               : 0;
        }
        // One jumbo packet among the usual ones, or enough in a row to fill every lane at once.
        if (!random.one_in(4)) {
            const std::size_t wanted = states_ <= 1024 && !random.one_in(3) ? 32 : 1;
            const std::size_t count = std::min(wanted, packets.size());
            const std::size_t first = random.below((packets.size() - count) / wanted + 1) * wanted;
            for (Packet& packet : std::span(packets).subspan(first, count)) {
                packet.length = random.between(jumbo - jumbo / 8, jumbo);
            }
            if (count > 0) {
                packets[first].length = jumbo;
            }
        }
        place(random, packets);
        return packets;
    }

    std::uint32_t states_ = 1;
};

}  // namespace

PERFLAB_WORKLOAD(ScanWorkload)
