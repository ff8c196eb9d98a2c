#pragma once

#include <chrono>
#include <string>

namespace perflab {

enum class Build {
    optimised,  // linked statically, so that it needs no file at all
    sanitized,
    emulated,  // runs unconfined, and is never timed
};

// The [run] table of lab.toml, which the judge gets as its arguments.
struct Limits {
    std::chrono::seconds call{};
    long memory_mib = 0;
};

inline Limits& lab_limits() {
    static Limits limits;
    return limits;
}

struct Program {
    std::string path;
    Build build = Build::optimised;
    // The baseline or a staff solution: its failure is the grader's fault or the machine's.
    bool trusted = false;
    std::string emulator;
};

}  // namespace perflab
