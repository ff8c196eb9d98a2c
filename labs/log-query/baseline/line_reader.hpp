// Reads a file one line at a time.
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
    std::array<char, 4096> buffer_{};
    std::size_t position_ = 0;
    std::size_t size_ = 0;
};
