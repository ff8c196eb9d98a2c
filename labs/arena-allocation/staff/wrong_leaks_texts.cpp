// Gives the texts an arena of their own, which close() forgets to release.
#include <algorithm>
#include <deque>
#include <memory_resource>

#include "task.hpp"

namespace {

class SheetHistory : public History {
public:
    // Copies the path from the root to the cell, and shares the rest with the old sheet.
    const Node* edit(const Node* sheet, std::uint32_t cell, std::string_view text) override {
        Node* const root = keep(*sheet);
        Node* node = root;
        for (int level = levels - 1; level >= 0; --level) {
            const std::uint32_t half = cell >> level & 1;
            sheet = sheet->halves[half];
            Node* const child = keep(*sheet);
            node->halves[half] = child;
            node = child;
        }
        node->text = keep(text);
        return root;
    }

    void close() override { nodes_.clear(); }

private:
    Node* keep(const Node& node) { return &nodes_.emplace_back(node); }

    std::string_view keep(std::string_view text) {
        char* copy = static_cast<char*>(texts_.allocate(text.size() + 1, 1));
        std::ranges::copy(text, copy);
        return {copy, text.size()};
    }

    std::deque<Node> nodes_;
    std::pmr::monotonic_buffer_resource texts_;
};

}  // namespace

std::unique_ptr<History> make_history() { return std::make_unique<SheetHistory>(); }
