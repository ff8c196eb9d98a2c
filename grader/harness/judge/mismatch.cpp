#include "judge/mismatch.hpp"

#include <algorithm>

#include "judge/failure.hpp"
#include "perflab/workload.hpp"

namespace perflab {
namespace {

// The elements around `index`.
Json row(const RawBuffer& buffer, std::span<const std::byte> bytes, std::size_t index) {
    const ElementType& type = buffer.type();
    const std::size_t shown = type.is_text ? 56 : 12;
    const std::size_t length = bytes.size() / type.width;
    const std::size_t start = index < shown ? 0 : index - shown / 2;
    std::vector<std::string> cells;
    for (std::size_t at = start; at < std::min(start + shown, length); ++at) {
        cells.push_back(type.format(&bytes[at * type.width]));
    }
    return Json::object({{"name", buffer.name()},
                         {"start", start},
                         {"length", length},
                         {"text", type.is_text},
                         {"cells", cells}});
}

Mismatch mismatch_at(const RawBuffer& actual, std::size_t index) {
    Mismatch mismatch;
    mismatch.index = index;
    mismatch.length = actual.size();
    mismatch.actual = row(actual, actual.bytes(), index);
    return mismatch;
}

}  // namespace

void expect_bytes(const RawBuffer& actual, std::span<const std::byte> expected) {
    const std::span<const std::byte> bytes = actual.bytes();
    if (bytes.size() == expected.size() &&
        (bytes.empty() || std::memcmp(bytes.data(), expected.data(), bytes.size()) == 0)) {
        return;
    }
    const auto difference = std::ranges::mismatch(bytes, expected).in1 - bytes.begin();
    const std::size_t index = static_cast<std::size_t>(difference) / actual.type().width;
    Mismatch mismatch = mismatch_at(actual, index);
    mismatch.expected = row(actual, expected, index);
    throw mismatch;
}

void reject(const RawBuffer& actual, std::size_t index, const std::string& reason) {
    Mismatch mismatch = mismatch_at(actual, index);
    mismatch.reason = reason;
    throw mismatch;
}

void reject(const std::string& reason) {
    Failure failure("wrong");
    failure.reason = reason;
    throw failure;
}

std::vector<Json> history_rows(const BufferSet& given) {
    const auto is_setup = [](const RawBuffer* buffer) { return buffer->role() == Role::setup; };
    std::vector<Json> rows;
    if (std::ranges::any_of(given.all(), is_setup)) {
        for (const RawBuffer* buffer : given.all()) {
            if (buffer->role() == Role::input || buffer->role() == Role::in_place) {
                rows.push_back(row(*buffer, buffer->bytes(), 0));
            }
        }
    }
    return rows;
}

Json describe(const Mismatch& mismatch, const BufferSet& given, const std::vector<Json>& history) {
    std::vector<Json> setup;
    std::vector<Json> inputs;
    for (const RawBuffer* buffer : given.all()) {
        if (buffer->role() != Role::output && buffer->role() != Role::shared) {
            // An input as long as the answer most likely lines up with it.
            const std::size_t index = buffer->size() == mismatch.length ? mismatch.index : 0;
            (buffer->role() == Role::setup ? setup : inputs)
                .push_back(row(*buffer, buffer->bytes(), index));
        }
    }
    return Json::object({{"index", mismatch.index},
                         {"setup", setup},
                         {"earlier", history},
                         {"inputs", inputs},
                         {"expected", mismatch.expected},
                         {"actual", mismatch.actual}});
}

}  // namespace perflab
