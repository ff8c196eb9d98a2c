// A std::deque of nodes, which is an arena with small blocks. The texts still go to the heap.
#include <algorithm>
#include <deque>
#include <vector>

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

    void close() override {
        nodes_.clear();
        texts_.clear();
    }

private:
    Node* keep(const Node& node) { return &nodes_.emplace_back(node); }

    std::string_view keep(std::string_view text) {
        char* copy = texts_.emplace_back(std::make_unique_for_overwrite<char[]>(text.size())).get();
        std::ranges::copy(text, copy);
        return {copy, text.size()};
    }

    // Sheets share nodes, so the history owns them all.
    std::deque<Node> nodes_;
    std::vector<std::unique_ptr<char[]>> texts_;
};

}  // namespace

std::unique_ptr<History> make_history() { return std::make_unique<SheetHistory>(); }
