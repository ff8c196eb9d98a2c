// Reads a file in pieces that stay in the L2 cache. Threads take the next piece as they need one.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>

#include "scanner.hpp"

inline constexpr std::size_t piece_bytes = 128 << 10;

// A line belongs to the piece that holds the '\n' before it. The first line is the first piece's.
inline void scan_pieces(int log, std::atomic<std::size_t>& next_piece, char* buffer, Tally& tally) {
    constexpr std::size_t overlap = 1024;  // enough for the end of a usual line
    for (;;) {
        const std::size_t offset = piece_bytes * next_piece++;
        const auto read_more = [&](std::size_t have, std::size_t more) {
            return static_cast<std::size_t>(
                std::max<ssize_t>(pread(log, buffer + have, more, offset + have), 0));
        };
        std::size_t size = read_more(0, piece_bytes + overlap);
        if (size == 0) {
            return;
        }
        const std::size_t before = std::string_view(buffer, size).find('\n');
        if (offset > 0 && before >= piece_bytes) {
            continue;
        }
        std::size_t last = std::string_view(buffer, size).find('\n', piece_bytes);
        while (last == std::string_view::npos) {
            const std::size_t got = read_more(size, piece_bytes);
            buffer[size + got] = '\n';  // which ends the file's last line
            last = std::string_view(buffer, size + std::max<std::size_t>(got, 1)).find('\n', size);
            size += got;
        }
        scan_lines({buffer + (offset > 0 ? before + 1 : 0), buffer + last + 1}, tally);
    }
}

// Only the part that is used ever gets pages. On Zen 3, the kernel's copy is over twice as slow if
// its destination is a few bytes past a page boundary, as a large block from malloc is.
struct alignas(4096) PieceBuffer : std::array<char, max_line_bytes + 3 * piece_bytes + padding> {};
