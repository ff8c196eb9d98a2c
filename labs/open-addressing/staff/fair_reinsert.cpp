// Linear probing over the entries themselves, with a multiplicative hash. A removal takes out the
// rest of its cluster and inserts it again.

#include <utility>
#include <vector>

#include "task.hpp"

namespace {

class Cache : public NameCache {
public:
    void add(Entry entry) override {
        if (++count_ > table_.size() / 2) {
            ++bits_;
            for (const Entry& old : std::exchange(table_, std::vector<Entry>(1u << bits_))) {
                if (old.inode != missing) {
                    table_[probe(old.directory, old.name)] = old;
                }
            }
        }
        table_[probe(entry.directory, entry.name)] = entry;
    }

    void remove(Inode directory, Name name) override {
        std::size_t i = probe(directory, name);
        if (table_[i].inode == missing) {
            return;
        }
        table_[i] = {};
        --count_;
        for (i = after(i); table_[i].inode != missing; i = after(i)) {
            const Entry entry = std::exchange(table_[i], {});
            table_[probe(entry.directory, entry.name)] = entry;
        }
    }

    Inode find(Inode directory, Name name) const override {
        return table_[probe(directory, name)].inode;
    }

private:
    std::size_t after(std::size_t i) const { return (i + 1) & (table_.size() - 1); }

    std::size_t probe(Inode directory, Name name) const {
        const std::uint64_t key = std::uint64_t{directory} << 32 | name;
        std::size_t i = key * 0x9e3779b97f4a7c15 >> (64 - bits_);
        while (table_[i].inode != missing &&
               (table_[i].directory != directory || table_[i].name != name)) {
            i = after(i);
        }
        return i;
    }

    int bits_ = 4;
    std::vector<Entry> table_ = std::vector<Entry>(1u << bits_);
    std::size_t count_ = 0;
};

}  // namespace

std::unique_ptr<NameCache> open_cache(std::span<const Entry> entries) {
    auto cache = std::make_unique<Cache>();
    for (const Entry& entry : entries) {
        cache->add(entry);
    }
    return cache;
}
