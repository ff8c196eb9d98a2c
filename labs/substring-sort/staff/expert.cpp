// A merge sort that remembers common prefixes, so that it hardly ever reads one twice.
#include <algorithm>
#include <vector>

#include "task.hpp"

namespace {

struct Entry {
    std::uint32_t start;
    std::uint32_t shared;  // bases in common with the entry before it
};

class Sorter {
public:
    Sorter(const std::uint8_t* strand, std::size_t length) : strand_(strand), length_(length) {}

    // Both ranges hold the same entries on entry. `into` is sorted on return.
    void sort(std::span<Entry> into, std::span<Entry> spare) const {
        if (into.size() < 2) {
            return;
        }
        const std::size_t half = into.size() / 2;
        sort(spare.first(half), into.first(half));
        sort(spare.subspan(half), into.subspan(half));
        merge(spare.first(half), spare.subspan(half), into.data());
    }

private:
    template <std::size_t block>
    std::size_t skip_blocks(const std::uint8_t* a, const std::uint8_t* b, std::size_t same) const {
        for (; length_ - same >= block; same += block) {
            std::uint8_t difference = 0;
            for (std::size_t k = 0; k < block; ++k) {
                difference |= a[same + k] ^ b[same + k];
            }
            if ((difference & base_bits) != 0) {
                break;
            }
        }
        return same;
    }

    std::size_t common_prefix(std::size_t start_a, std::size_t start_b, std::size_t same) const {
        const std::uint8_t* a = strand_ + start_a;
        const std::uint8_t* b = strand_ + start_b;
        same = skip_blocks<32>(a, b, skip_blocks<256>(a, b, same));
        while (same < length_ && ((a[same] ^ b[same]) & base_bits) == 0) {
            ++same;
        }
        return same;
    }

    // Each head's `shared` is kept relative to the last entry written. The head that shares more
    // with it is the smaller, and only a draw needs a look at the strand.
    void merge(std::span<Entry> left, std::span<Entry> right, Entry* out) const {
        while (!left.empty() && !right.empty()) {
            Entry& a = left.front();
            Entry& b = right.front();
            bool take_left = a.shared > b.shared;
            if (a.shared == b.shared) {
                const std::size_t same = common_prefix(a.start, b.start, a.shared);
                take_left = same == length_ ? a.start < b.start
                                            : base(a.start + same) < base(b.start + same);
                (take_left ? b : a).shared = same;
            }
            std::span<Entry>& taken = take_left ? left : right;
            *out++ = taken.front();
            taken = taken.subspan(1);
        }
        std::ranges::copy(left.empty() ? right : left, out);
    }

    int base(std::size_t position) const { return strand_[position] & base_bits; }

    const std::uint8_t* strand_;
    std::size_t length_;
};

}  // namespace

void sort_substrings(std::span<const std::uint8_t> strand, std::span<std::uint32_t> starts,
                     std::uint32_t length) {
    std::vector<Entry> entries;
    entries.reserve(starts.size());
    for (const std::uint32_t start : starts) {
        entries.push_back({start, 0});
    }
    std::vector<Entry> spare = entries;
    Sorter(strand.data(), length).sort(entries, spare);
    std::ranges::transform(entries, starts.begin(), &Entry::start);
}
