#pragma once

#include <cstddef>
#include <span>

#include "judge/system.hpp"

namespace perflab {

// Descriptors from this number on stay open, even if a worker closes them.
inline constexpr int first_input_descriptor = 64;

// A file in memory that the judge writes, and one solution reads.
class InputFile {
public:
    InputFile();

    // Open for reading only.
    int descriptor() const { return reader_.get(); }
    // Replaces the contents, and moves the reader to their start.
    void fill(std::span<const std::byte> bytes) const;

private:
    Descriptor writer_;
    Descriptor reader_;
};

}  // namespace perflab
