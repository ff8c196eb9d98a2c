// Keeps a closed document's nodes and uses them again, one by one. Only the texts still go to the
// heap.
#include <algorithm>
#include <iterator>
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
        std::ranges::move(nodes_, std::back_inserter(spare_));
        nodes_.clear();
        texts_.clear();
    }

private:
    Node* keep(const Node& node) {
        if (spare_.empty()) {
            return nodes_.emplace_back(std::make_unique<Node>(node)).get();
        }
        Node* const reused = nodes_.emplace_back(std::move(spare_.back())).get();
        spare_.pop_back();
        *reused = node;
        return reused;
    }

    std::string_view keep(std::string_view text) {
        char* copy = texts_.emplace_back(std::make_unique_for_overwrite<char[]>(text.size())).get();
        std::ranges::copy(text, copy);
        return {copy, text.size()};
    }

    // Sheets share nodes, so the history owns them all.
    std::vector<std::unique_ptr<Node>> nodes_;
    std::vector<std::unique_ptr<Node>> spare_;
    std::vector<std::unique_ptr<char[]>> texts_;
};

}  // namespace

std::unique_ptr<History> make_history() { return std::make_unique<SheetHistory>(); }
