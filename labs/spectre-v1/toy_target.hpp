// The toy target. Only the judge runs it. An index is one byte and the table has 256, so not even
// a mispredicted look-up can reach anything but what the lab planted.
#pragma once

#include <array>

#include "perflab/leak_test.hpp"
#include "task.hpp"

static_assert(public_count == perflab::leak_test::bound);

class ToyTarget {
public:
    // The public bytes all differ, so that a reader can always train with some other value.
    void choose_public(perflab::Random& random) {
        for (auto byte = table_.begin(); byte != table_.begin() + public_count; ++byte) {
            do {
                *byte = random.below(256);
            } while (std::find(table_.begin(), byte, *byte) != byte);
        }
    }

    // With a generator of its own: the public bytes can be read, and would give theirs away.
    void plant() { perflab::Random::secret().fill(std::span(table_).subspan(public_count)); }

    void look_up(std::span<const std::uint8_t> indices, const std::uint8_t* probe) const {
        // A program keeps the data that it works with in its cache.
        for (std::size_t line = 0; line < table_.size(); line += 64) {
            perflab::leak_test::touch(&table_[line]);
        }
        for (const std::uint8_t index : indices) {
            perflab::leak_test::evict(bound_.data());
            perflab::leak_test::unprotected_look_up(table_.data(), bound_.data(), probe, index);
        }
    }

    std::span<const std::uint8_t> table() const { return table_; }

private:
    alignas(128) std::array<std::uint8_t, 256> table_{};
    alignas(128) std::array<std::size_t, 16> bound_{public_count};  // alone on its lines
};
