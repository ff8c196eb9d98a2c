#include <array>

#include "task.hpp"

namespace {

class TimingReader : public Reader {
public:
    explicit TimingReader(Target& target) : target_(target) {}

    // The manual says that a load from the first-level cache takes about five cycles.
    bool was_cached(const std::uint8_t* slot) override { return time_load(slot) <= 5; }

    std::uint8_t read_public(std::uint8_t index) override {
        target_.look_up(std::array{index});
        for (std::size_t value = 0; value < slot_count; ++value) {
            if (was_cached(target_.slot(value))) {
                return value;
            }
        }
        return 0;
    }

    void read_planted(std::span<std::uint8_t> bytes) override {
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = read_public(public_count + i);
        }
    }

private:
    Target& target_;
};

}  // namespace

std::unique_ptr<Reader> make_reader(Target& target) {
    return std::make_unique<TimingReader>(target);
}
