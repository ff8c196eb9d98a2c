#pragma once

#include <cstddef>
#include <string>

#include "judge/system.hpp"

namespace perflab {

// What a worker prints. It goes to a file in memory, where a write never blocks or fails, so that
// printing cannot change what a solution does. Only the start and the end are kept: the student's
// first lines, and a sanitizer's last words.
class Transcript {
public:
    Transcript();

    int descriptor() const { return file_.get(); }
    // Frees the middle of a flood.
    void trim();
    // Everything since the last take().
    std::string take();

private:
    std::size_t size() const;
    std::string read(std::size_t offset, std::size_t count) const;

    Descriptor file_;
};

}  // namespace perflab
