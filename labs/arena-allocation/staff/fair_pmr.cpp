// Takes nodes and texts from a std::pmr::monotonic_buffer_resource, which close() releases.

#include <algorithm>
#include <memory_resource>

#include "task.hpp"

namespace {

class SheetHistory : public History {
public:
    const Node* edit(const Node* sheet, std::uint32_t cell, std::string_view text) override {
        Node* const root = allocator_.new_object<Node>(*sheet);
        Node* node = root;
        for (int level = levels - 1; level >= 0; --level) {
            const std::uint32_t half = cell >> level & 1;
            sheet = sheet->halves[half];
            Node* const child = allocator_.new_object<Node>(*sheet);
            node->halves[half] = child;
            node = child;
        }
        char* const copy = allocator_.allocate_object<char>(text.size());
        std::ranges::copy(text, copy);
        node->text = {copy, text.size()};
        return root;
    }

    void close() override { arena_.release(); }

private:
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::polymorphic_allocator<> allocator_{&arena_};
};

}  // namespace

std::unique_ptr<History> make_history() { return std::make_unique<SheetHistory>(); }
