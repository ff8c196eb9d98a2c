// A chained table of its own, with no division and one load fewer. An entry is still a node that
// has to be reached through a pointer.
#include <forward_list>
#include <utility>
#include <vector>

#include "task.hpp"

namespace {

using Chain = std::forward_list<Entry>;

class Cache : public NameCache {
public:
    void add(Entry entry) override {
        if (++count_ > chains_.size()) {
            ++bits_;
            for (const Chain& chain : std::exchange(chains_, std::vector<Chain>(1 << bits_))) {
                for (const Entry& old : chain) {
                    chains_[home_of(old.directory, old.name)].push_front(old);
                }
            }
        }
        chains_[home_of(entry.directory, entry.name)].push_front(entry);
    }

    void remove(Inode directory, Name name) override {
        count_ -= chains_[home_of(directory, name)].remove_if(
            [&](const Entry& entry) { return entry.directory == directory && entry.name == name; });
    }

    Inode find(Inode directory, Name name) const override {
        for (const Entry& entry : chains_[home_of(directory, name)]) {
            if (entry.directory == directory && entry.name == name) {
                return entry.inode;
            }
        }
        return missing;
    }

private:
    std::size_t home_of(Inode directory, Name name) const {
        return (std::uint64_t{directory} << 32 | name) * 0x9e3779b97f4a7c15 >> (64 - bits_);
    }

    int bits_ = 3;
    std::vector<Chain> chains_ = std::vector<Chain>(1 << bits_);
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
