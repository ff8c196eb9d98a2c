#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

// A sheet has 2^12 cells, which are the leaves of a binary tree. The bits of a cell's number, from
// the highest down, choose a half at each level. Only a leaf's text means anything.
inline constexpr int levels = 12;

struct Node {
    std::array<const Node*, 2> halves;
    std::string_view text;
};

// A sheet, or any part of one, whose cells are all empty.
inline constexpr Node blank{{&blank, &blank}, ""};

class History {
public:
    virtual ~History() = default;

    // Returns the root of a sheet that is like `sheet`, but has `text` in `cell`. `sheet` is &blank
    // or any result since the last close(). The text may be of any length, may hold any bytes,
    // and lasts only for the call. Every result must stay readable and unchanged until close().
    virtual const Node* edit(const Node* sheet, std::uint32_t cell, std::string_view text) = 0;

    // Ends a document, which has from none to 500,000 edits and at most 128 MiB of text. Its
    // sheets are never read again, and their memory must be freed or used for the next document.
    virtual void close() = 0;
};

// This function is not timed.
std::unique_ptr<History> make_history();
