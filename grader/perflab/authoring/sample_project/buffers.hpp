// AUTHOR: declare a solution's inputs and outputs, and pass them to it in call(), which is timed.
#pragma once
#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<char> dictionary{this, "dictionary"};
    Input<char> text{this, "text"};
    Output<std::uint64_t> misspelt{this, "misspelt"};
    void call() {
        misspelt[0] =
            count_misspelt({dictionary.begin(), dictionary.end()}, {text.begin(), text.end()});
    }
};
