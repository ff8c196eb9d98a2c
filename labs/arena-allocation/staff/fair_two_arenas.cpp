// One arena for nodes and one for characters, so that alignment takes care of itself. Both keep
// their chunks from one document to the next.

#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

template <class T>
class Arena {
public:
    T* take(std::size_t count) {
        if (count > chunk_size) {
            return oversized_.emplace_back(count).data();
        }
        if (used_ + count > chunk_size) {
            ++current_;
            used_ = 0;
        }
        if (current_ == chunks_.size()) {
            chunks_.emplace_back(chunk_size);
        }
        T* const first = chunks_[current_].data() + used_;
        used_ += count;
        return first;
    }

    void reset() {
        oversized_.clear();
        current_ = 0;
        used_ = 0;
    }

private:
    static constexpr std::size_t chunk_size = 4096;

    std::vector<std::vector<T>> chunks_;
    std::vector<std::vector<T>> oversized_;
    std::size_t current_ = 0;
    std::size_t used_ = 0;
};

class SheetHistory : public History {
public:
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
        char* const copy = characters_.take(text.size());
        std::ranges::copy(text, copy);
        node->text = {copy, text.size()};
        return root;
    }

    void close() override {
        nodes_.reset();
        characters_.reset();
    }

private:
    Node* keep(const Node& node) { return &(*nodes_.take(1) = node); }

    Arena<Node> nodes_;
    Arena<char> characters_;
};

}  // namespace

std::unique_ptr<History> make_history() { return std::make_unique<SheetHistory>(); }
