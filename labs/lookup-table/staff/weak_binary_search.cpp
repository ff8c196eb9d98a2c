// A binary search with no branch on the echo. It still decides every pixel anew.
#include "task.hpp"

void colour_echoes(std::span<const Band> legend, std::span<const std::uint8_t> echoes,
                   std::span<std::uint16_t> pixels) {
    for (std::size_t i = 0; i < echoes.size(); ++i) {
        std::size_t first = 0;
        for (std::size_t left = legend.size(); left > 1; left -= left / 2) {
            first += (echoes[i] > legend[first + left / 2 - 1].strongest) * (left / 2);
        }
        pixels[i] = legend[first].colour;
    }
}
