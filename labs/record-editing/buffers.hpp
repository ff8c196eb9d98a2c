#pragma once

#include <array>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

// An Edit that holds its text, so that it can cross between processes.
struct StoredEdit {
    std::size_t column;
    char low;
    char high;
    std::size_t erase;
    std::array<char, 8> text;
    std::size_t text_length;

    Edit view() const { return {column, low, high, erase, {text.data(), text_length}}; }
};

inline std::string to_text(const StoredEdit& stored) {
    const Edit edit = stored.view();
    const auto shown = [](char bound) {
        return bound >= ' ' && bound <= '~' ? std::string{'\'', bound, '\''}
                                            : std::to_string(bound);
    };
    return "{" + std::to_string(edit.column) + "," + shown(edit.low) + "," + shown(edit.high) +
           "," + std::to_string(edit.erase) + ",\"" + std::string(edit.insert) + "\"}";
}

struct Buffers : perflab::BufferSet {
    Setup<char> records{this, "records"};  // each ends with '\n'
    Input<StoredEdit> edits{this, "edits"};
    Output<char> written{this, "written"};
};
