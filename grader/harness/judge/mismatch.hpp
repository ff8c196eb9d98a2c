// Cuts a wrong answer down to the few elements that a report shows.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <vector>

#include "judge/json.hpp"
#include "perflab/buffers.hpp"

namespace perflab {

// Thrown by expect_equal() and reject().
struct Mismatch : std::exception {
    std::size_t index = 0;
    std::size_t length = 0;
    std::string reason;
    Json expected;
    Json actual;
};

// This call's inputs, to show beside a later call's mismatch. Empty unless the lab keeps state.
std::vector<Json> history_rows(const BufferSet& given);

Json describe(const Mismatch& mismatch, const BufferSet& given, const std::vector<Json>& history);

}  // namespace perflab
