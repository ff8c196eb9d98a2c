#include "perflab/driver.hpp"

#include <cstdlib>

#include "buffers.hpp"
#include "task.hpp"

namespace {

std::string_view text_of(const Node* node, std::uint32_t cell) {
    for (int level = levels - 1; level >= 0; --level) {
        node = node->halves[cell >> level & 1];
    }
    return node->text;
}

struct SheetDriver : perflab::Driver<Buffers> {
    std::unique_ptr<History> history;
    std::vector<const Node*> versions;
    std::vector<char> typed;

    void prepare() override {
        // Any server that has run for a while has freed a large block, which makes glibc slower to
        // trim its heap. Doing so here gives grade, bench and explain the same kind of heap.
        void* volatile large = std::malloc(std::size_t{1} << 20);
        std::free(large);
        history = make_history();
    }

    void call() override {
        const Edit* next = io.edits.data();
        const char* text = io.texts.data();
        char* out = io.read.data();
        for (const std::uint32_t count : io.documents) {
            const std::span edits(next, count);
            next += count;
            versions.assign(1, &blank);
            for (const Edit& edit : edits) {
                // As in an editor, the next text overwrites this one.
                if (typed.size() <= edit.length) {
                    typed.resize(edit.length + 1);
                }
                std::copy_n(text, edit.length, typed.data());
                text += edit.length;
                versions.push_back(
                    history->edit(versions[edit.from], edit.cell, {typed.data(), edit.length}));
            }
            for (const Edit& edit : edits) {
                const std::string_view found = text_of(versions[edit.read_in], edit.cell);
                // A wrong answer may be too long for the buffer.
                if (const std::size_t room = io.read.end() - out; room > 0) {
                    out = std::ranges::copy(found.substr(0, room - 1), out).out;
                    *out++ = '|';
                }
            }
            history->close();
        }
        io.read.keep_first(out - io.read.data());
    }
};

}  // namespace

PERFLAB_DRIVER(SheetDriver)
