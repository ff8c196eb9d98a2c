#pragma once

#include <algorithm>
#include <string>

#include "perflab/buffers.hpp"
#include "query_text.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<char> query{this, "query"};
    File log{this, "log"};
    Output<char> table{this, "table"};  // with room to spare

    void call() {
        const std::string text =
            run_query(log.descriptor(), read_query({query.begin(), query.end()}));
        table.keep_first(text.copy(table.data(), table.size()));
    }
};
