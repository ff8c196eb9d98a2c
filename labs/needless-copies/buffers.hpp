#pragma once

#include <cstdint>

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<char> listing{this, "listing"};
    Output<char> tidied{this, "tidied"};
    Output<std::uint64_t> written{this, "written"};

    void call() {
        written[0] = tidy_paths({listing.data(), listing.size()}, tidied);
        tidied.keep_first(written[0]);
    }
};
