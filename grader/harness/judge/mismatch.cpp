#include "judge/mismatch.hpp"

#include <algorithm>
#include <stdexcept>

#include "judge/failure.hpp"

namespace perflab {
namespace {

std::size_t elements_shown(const RawBuffer& buffer) { return buffer.type().is_text ? 56 : 12; }

// Where a row starts that is centred on `index`, unless all of its `length` elements fit.
std::size_t start_for(const RawBuffer& buffer, std::size_t length, std::size_t index) {
    const std::size_t shown = elements_shown(buffer);
    return length <= shown ? 0 : index - std::min(index, shown / 2);
}

struct Window {
    std::size_t start = 0;
    std::optional<std::size_t> focus = std::nullopt;
};

// Some elements of `bytes`, which are of the type and shape that `given` has.
Json row(const RawBuffer& given, std::span<const std::byte> bytes, Window window = {}) {
    const ElementType& type = given.type();
    const std::size_t length = bytes.size() / type.width;
    std::vector<std::string> cells;
    for (std::size_t at = window.start; at < std::min(window.start + elements_shown(given), length);
         ++at) {
        cells.push_back(type.format(&bytes[at * type.width]));
    }
    return Json::object({{"name", given.name()},
                         {"start", window.start},
                         {"length", length},
                         {"columns", given.columns()},
                         {"focus", window.focus ? Json(*window.focus) : Json()},
                         {"text", type.is_text},
                         {"cells", cells}});
}

bool is_given(const RawBuffer& buffer) {
    return buffer.role() != Role::output && buffer.role() != Role::shared;
}

std::vector<std::byte> without_padding(const ElementType& type, std::span<const std::byte> bytes) {
    std::vector<std::byte> copy(bytes.begin(), bytes.end());
    for (std::size_t at = 0; at + type.width <= copy.size(); at += type.width) {
        type.clear_padding(&copy[at]);
    }
    return copy;
}

}  // namespace

void expect_bytes(const RawBuffer& actual, std::span<const std::byte> expected) {
    const std::span<const std::byte> bytes = actual.bytes();
    if (bytes.size() == expected.size() &&
        (bytes.empty() || std::memcmp(bytes.data(), expected.data(), bytes.size()) == 0)) {
        return;
    }
    const ElementType& type = actual.type();
    const std::vector<std::byte> found = without_padding(type, bytes);
    std::vector<std::byte> wanted = without_padding(type, expected);
    if (found == wanted) {
        throw std::logic_error(std::string("the answer \"") + actual.name() +
                               "\" differs only in the padding of its type, which no solution "
                               "controls. Order or widen the type's members until it has none.");
    }
    const auto byte =
        static_cast<std::size_t>(std::ranges::mismatch(found, wanted).in1 - found.begin());
    Mismatch mismatch(actual, byte / type.width);
    const std::size_t element = mismatch.index * type.width;
    if (byte < std::min(found.size(), wanted.size()) &&
        type.format(&found[element]) == type.format(&wanted[element])) {
        mismatch.reason = "It gives a wrong answer, in byte " + std::to_string(byte - element) +
                          " of an element, which is not shown";
    }
    mismatch.expected = std::move(wanted);
    throw mismatch;
}

void reject(const RawBuffer& actual, std::size_t index, const std::string& reason) {
    Mismatch mismatch(actual, index);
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
            if (is_given(*buffer) && !is_setup(buffer)) {
                rows.push_back(row(*buffer, buffer->bytes()));
            }
        }
    }
    return rows;
}

std::vector<Json> given_rows(const BufferSet& given) {
    std::vector<Json> rows;
    for (const RawBuffer* buffer : given.all()) {
        if (is_given(*buffer)) {
            rows.push_back(row(*buffer, buffer->bytes()));
        }
    }
    return rows;
}

Json describe(const Mismatch& mismatch, AnyWorkload& workload, const std::vector<Json>& history) {
    const RawBuffer& actual = *mismatch.actual;
    const auto given = workload.given_buffers().all();
    const auto answers = workload.answer_buffers().all();
    // Only the judge's own copy of the answer's buffer knows its shape.
    const auto place = std::ranges::find(answers, &actual);
    const RawBuffer& shaped = place == answers.end() ? actual : *given[place - answers.begin()];
    const std::size_t wanted = mismatch.expected ? mismatch.expected->size() : 0;
    const std::size_t longest = std::max(actual.size(), wanted / actual.type().width);
    const Window around{start_for(actual, longest, mismatch.index), mismatch.index};

    std::vector<Json> setup;
    std::vector<Json> inputs;
    for (const RawBuffer* buffer : given) {
        if (!is_given(*buffer)) {
            continue;
        }
        Window window = around;
        if (buffer != &shaped) {
            const auto source = workload.source_of(*buffer, actual, mismatch.index);
            window = {start_for(*buffer, buffer->size(), source.value_or(0)), source};
        }
        (buffer->role() == Role::setup ? setup : inputs)
            .push_back(row(*buffer, buffer->bytes(), window));
    }
    return Json::object(
        {{"index", mismatch.index},
         {"setup", setup},
         {"earlier", history},
         {"inputs", inputs},
         {"expected", mismatch.expected ? row(shaped, *mismatch.expected, around) : Json()},
         {"actual", row(shaped, actual.bytes(), around)}});
}

}  // namespace perflab
