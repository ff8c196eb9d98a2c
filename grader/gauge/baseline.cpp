#include "task.hpp"

#ifndef SPEEDUP
#define SPEEDUP 1
#endif

std::uint64_t digest(std::span<const std::uint8_t> bytes) {
    std::uint64_t result = 0;
    for (int pass = 0; pass < 100 / SPEEDUP; ++pass) {
        result = one_pass(bytes);
    }
    return result;
}
