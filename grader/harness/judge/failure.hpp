#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <utility>

#include "judge/json.hpp"

namespace perflab {

// A worker did not give a right answer. Whatever else is thrown is a fault of the judge.
struct Failure : std::exception {
    // "wrong", "exited", "signalled", "timeout", "too-slow", "memory" or "threads".
    const char* kind;
    // The exit status, the signal, or the limit that was passed.
    long number;
    bool trusted = false;
    const char* stage = "start";
    std::size_t size = 0;
    std::string reason;
    std::string exception;
    std::string printed;
    Json mismatch;

    explicit Failure(const char* what_happened, long detail = 0)
        : kind(what_happened), number(detail) {}

    Json to_json() const {
        return Json::object({{"kind", kind},
                             {"number", number},
                             {"trusted", trusted},
                             {"stage", stage},
                             {"size", size},
                             {"reason", reason},
                             {"exception", exception},
                             {"printed", printed},
                             {"mismatch", mismatch}});
    }
};

}  // namespace perflab
