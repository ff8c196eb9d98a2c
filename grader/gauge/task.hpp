// Not a lab: the weights with which `perflab audit` tests the scales. Every candidate does the
// same pass over the input, some number of times, so their true speed ratios are known.
#pragma once

#include <cstdint>
#include <span>

std::uint64_t digest(std::span<const std::uint8_t> bytes);

// One chain of dependent multiplications, which takes the same time however warm the caches are.
[[gnu::noipa]] inline std::uint64_t one_pass(std::span<const std::uint8_t> bytes) {
    std::uint64_t state = 0;
    for (int lap = 0; lap < 80; ++lap) {
        for (const std::uint8_t byte : bytes) {
            state = (state ^ byte) * 0x9e3779b97f4a7c15 + 1;
        }
    }
    return state;
}
