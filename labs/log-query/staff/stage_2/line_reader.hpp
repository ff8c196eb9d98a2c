// Stage 2: the reads are larger, and a line's end is found with memchr.
#pragma once

#include <array>
#include <cstddef>
#include <string>

class LineReader {
public:
    explicit LineReader(int descriptor) : descriptor_(descriptor) {}

    // Stores the next line, without its '\n'. Returns false at the end of the file.
    bool read_line(std::string& line);

private:
    bool refill();

    int descriptor_;
    std::array<char, 65536> buffer_{};
    std::size_t position_ = 0;
    std::size_t size_ = 0;
};
