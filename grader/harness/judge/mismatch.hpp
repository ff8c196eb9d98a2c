// Cuts a failing case down to the few elements that a report shows.
#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "judge/json.hpp"
#include "perflab/workload.hpp"

namespace perflab {

// Thrown by expect_equal() and reject().
struct Mismatch : std::exception {
    const RawBuffer* actual;
    std::size_t index;
    std::string reason;
    std::optional<std::vector<std::byte>> expected;

    Mismatch(const RawBuffer& wrong, std::size_t first_wrong)
        : actual(&wrong), index(first_wrong) {}
};

// This call's inputs, to show beside a later call's mismatch. Empty unless the lab keeps state.
std::vector<Json> history_rows(const BufferSet& given);

// The start of every buffer that the solution was given, for a failure that is in no one element.
std::vector<Json> given_rows(const BufferSet& given);

Json describe(const Mismatch& mismatch, AnyWorkload& workload, const std::vector<Json>& history);

}  // namespace perflab
