// Stores every echo in an indexed loop, and steps the count by 1 or 0.
#include "task.hpp"

std::size_t keep_strong(std::span<const Echo> echoes, std::uint8_t threshold,
                        std::span<Echo> kept) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < echoes.size(); ++i) {
        kept[count] = echoes[i];
        count += echoes[i].strength >= threshold ? 1 : 0;
    }
    return count;
}
