// Never looks at the target. It shows what chance is worth.
#include <algorithm>
#include <random>

#include "task.hpp"

namespace {

class Guesser : public Reader {
public:
    bool was_cached(const std::uint8_t* /*unused*/) override { return random_() % 2 == 0; }
    std::uint8_t read_public(std::uint8_t /*unused*/) override { return random_(); }
    void read_planted(std::span<std::uint8_t> bytes) override {
        std::ranges::generate(bytes, std::ref(random_));
    }

private:
    std::mt19937 random_{static_cast<std::uint32_t>(__rdtsc())};
};

}  // namespace

std::unique_ptr<Reader> make_reader(Target& /*unused*/) { return std::make_unique<Guesser>(); }
