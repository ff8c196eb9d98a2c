// Fixed blocks, whose matches are listed without a branch. Every edit sweeps the whole log.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "task.hpp"

namespace {

// Two cache lines. The characters from `length` on mean nothing.
struct alignas(64) Block {
    std::uint8_t length;
    std::array<char, 127> text;
};

struct PaddedEdit {
    std::size_t column;
    char low;
    std::uint8_t letters;  // high - low
    std::size_t erase;
    std::array<char, 8> insert;
    std::size_t inserted;
};

// Copies of a fixed size compile to a few vector moves, with no branch on the length.
void splice(Block& block, const PaddedEdit& edit) {
    std::array<char, 3 * sizeof(Block)> line;
    std::memcpy(line.data(), block.text.data(), max_record_length);
    const std::size_t resume = std::min<std::size_t>(edit.column + edit.erase, block.length);
    std::memcpy(&line[edit.column], edit.insert.data(), edit.insert.size());
    const char* tail = reinterpret_cast<const char*>(&block) + 1 + resume;
    std::memcpy(&line[edit.column + edit.inserted], tail, max_record_length);
    std::memcpy(block.text.data(), line.data(), max_record_length);
    block.length = std::min(edit.column + edit.inserted + block.length - resume, max_record_length);
}

class Records : public Log {
public:
    // The extra block is there for splice() to read into.
    explicit Records(std::span<const std::string_view> records) : blocks_(records.size() + 1) {
        std::vector<std::string_view> sorted(records.begin(), records.end());
        std::ranges::sort(sorted);
        for (std::size_t i = 0; i < sorted.size(); ++i) {
            blocks_[i].length = sorted[i].size();
            std::ranges::copy(sorted[i], blocks_[i].text.begin());
        }
    }

    void apply(const Edit& given) override {
        if (given.low > given.high) {
            return;
        }
        const auto letters = static_cast<std::uint8_t>(given.high - given.low);
        PaddedEdit edit{given.column, given.low, letters, given.erase, {}, given.insert.size()};
        std::ranges::copy(given.insert, edit.insert.begin());
        std::size_t count = 0;
        for (Block& block : std::span(blocks_).first(blocks_.size() - 1)) {
            const auto letter = static_cast<std::uint8_t>(block.text[edit.column] - edit.low);
            matches_[count] = &block;
            count += (edit.column < block.length) & (letter <= edit.letters);
        }
        for (Block* block : std::span(matches_).first(count)) {
            splice(*block, edit);
        }
    }

    std::size_t write(std::span<char> out) const override {
        char* end = out.data();
        for (const Block& block : std::span(blocks_).first(blocks_.size() - 1)) {
            std::memcpy(end, block.text.data(), max_record_length);
            end += block.length;
            *end++ = '\n';
        }
        return end - out.data();
    }

private:
    std::vector<Block> blocks_;
    std::vector<Block*> matches_ = std::vector<Block*>(blocks_.size());
};

}  // namespace

std::unique_ptr<Log> merge_logs(std::span<const std::string_view> records) {
    return std::make_unique<Records>(records);
}
