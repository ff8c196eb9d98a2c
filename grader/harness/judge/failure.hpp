#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "judge/case_id.hpp"
#include "judge/json.hpp"

namespace perflab {

// A worker did not give a right answer. Whatever else is thrown is a fault of the judge.
struct Failure : std::exception {
    // "wrong", "overrun", "growth", "exited", "signalled", "timeout", "too-slow", "memory" or
    // "threads".
    const char* kind;
    // The exit status, the signal, or the limit that was passed.
    long number;
    bool trusted = false;
    const char* stage = "start";
    std::string reason;
    std::string exception;
    std::string printed;
    Json mismatch;

    std::optional<CaseId> case_id;
    std::vector<Dimension> shape;
    const char* workload = "";
    // How many of the untimed cases the worker had begun, or zero if this is not one of them.
    std::size_t position = 0;
    Json given;

    explicit Failure(const char* what_happened, long detail = 0)
        : kind(what_happened), number(detail) {}

    Json to_json() const;
};

}  // namespace perflab
