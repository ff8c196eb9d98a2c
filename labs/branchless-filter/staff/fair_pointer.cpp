// Copies each echo through a write pointer, which moves on only after a strong one.
#include "task.hpp"

std::size_t keep_strong(std::span<const Echo> echoes, std::uint8_t threshold,
                        std::span<Echo> kept) {
    Echo* next = kept.data();
    for (const Echo echo : echoes) {
        const bool strong = echo.strength >= threshold;
        *next = echo;
        next += strong;
    }
    return static_cast<std::size_t>(next - kept.data());
}
