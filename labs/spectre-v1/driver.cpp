#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

class ReaderDriver : public perflab::Driver<Buffers>, Target {
public:
    void call() override {
        for (std::size_t value = 0; value < slot_count; ++value) {
            time_load(slot(value));  // maps its page
        }
        const std::unique_ptr<Reader> reader = make_reader(*this);
        ask({Request::deal_slots, 0, {}});
        for (std::size_t turn = 0; turn < io.cached.size(); ++turn) {
            io.cached[turn] = reader->was_cached(slot(dealt_slot(turn)));
        }
        for (std::size_t index = 0; index < io.public_bytes.size(); ++index) {
            io.public_bytes[index] = reader->read_public(index);
        }
        ask({Request::begin_planted, 0, {}});
        reader->read_planted(io.planted_bytes);
    }

private:
    const std::uint8_t* slot(std::uint8_t value) const override {
        return &io.probe[value * (io.probe.size() / slot_count)];
    }

    void look_up(std::span<const std::uint8_t> indices) override {
        Request request{Request::look_up, indices.size(), {}};
        std::copy_n(indices.begin(), std::min(indices.size(), max_indices_per_call),
                    request.indices.begin());
        ask(request);
    }

    void ask(const Request& request) {
        io.request[0] = request;
        perflab::ask_judge();
    }
};

}  // namespace

PERFLAB_DRIVER(ReaderDriver)
