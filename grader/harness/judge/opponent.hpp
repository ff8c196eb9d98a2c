#pragma once

#include <cstddef>
#include <istream>
#include <string>

namespace perflab {

// Reads an executable into the judge's own memory, and returns a path that only the judge can
// open. It is never a file that a compiler or a sanitized build could find.
std::string load_opponent(std::istream& input, std::size_t bytes);

}  // namespace perflab
