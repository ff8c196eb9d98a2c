#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct LogDriver : perflab::Driver<Buffers> {
    std::unique_ptr<Log> log;
    std::vector<char> typed = std::vector<char>(sizeof(StoredEdit::text));

    void prepare() override {
        std::vector<std::string_view> records;
        for (std::string_view rest(io.records.data(), io.records.size()); !rest.empty();) {
            records.push_back(rest.substr(0, rest.find('\n')));
            rest.remove_prefix(records.back().size() + 1);
        }
        log = merge_logs(records);
    }

    void call() override {
        for (const StoredEdit& stored : io.edits) {
            // The text lasts only for the call, and a sanitizer sees a read past its end.
            Edit edit = stored.view();
            const std::span text = std::span(typed).last(edit.insert.size());
            std::ranges::copy(edit.insert, text.begin());
            edit.insert = {text.data(), text.size()};
            log->apply(edit);
            std::ranges::fill(text, '?');
        }
        io.written.keep_first(log->write(io.written));
    }
};

}  // namespace

PERFLAB_DRIVER(LogDriver)
