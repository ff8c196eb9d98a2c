// Linear probing over 16-byte slots, with a 64-bit key and MurmurHash3's finaliser. A removal
// leaves a tombstone, and the table is rebuilt when entries and tombstones fill half of it.

#include <bit>
#include <utility>
#include <vector>

#include "task.hpp"

namespace {

enum class Use : std::uint8_t { free, taken, removed };

struct Slot {
    std::uint64_t key = 0;
    Inode inode = missing;
    Use use = Use::free;
};

std::uint64_t key_of(Inode directory, Name name) { return std::uint64_t{directory} << 32 | name; }

std::uint64_t hash(std::uint64_t key) {
    key = (key ^ key >> 33) * 0xff51afd7ed558ccd;
    key = (key ^ key >> 33) * 0xc4ceb9fe1a85ec53;
    return key ^ key >> 33;
}

class Cache : public NameCache {
public:
    void add(Entry entry) override {
        if (2 * (used_ + 1) > slots_.size()) {
            rebuild();
        }
        insert({key_of(entry.directory, entry.name), entry.inode, Use::taken});
        ++entries_;
    }

    void remove(Inode directory, Name name) override {
        Slot& slot = slots_[position(key_of(directory, name))];
        if (slot.use == Use::taken) {
            slot.use = Use::removed;
            --entries_;
        }
    }

    Inode find(Inode directory, Name name) const override {
        return slots_[position(key_of(directory, name))].inode;
    }

private:
    // The slot that holds the key, or the free one where the search for it ends.
    std::size_t position(std::uint64_t key) const {
        const std::size_t mask = slots_.size() - 1;
        std::size_t i = hash(key) & mask;
        while (slots_[i].use != Use::free &&
               (slots_[i].use != Use::taken || slots_[i].key != key)) {
            i = (i + 1) & mask;
        }
        return i;
    }

    void insert(const Slot& slot) {
        slots_[position(slot.key)] = slot;
        ++used_;
    }

    void rebuild() {
        const auto old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(3 * entries_ + 16)));
        used_ = 0;
        for (const Slot& slot : old) {
            if (slot.use == Use::taken) {
                insert(slot);
            }
        }
    }

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::size_t entries_ = 0;
    std::size_t used_ = 0;  // entries and tombstones
};

}  // namespace

std::unique_ptr<NameCache> open_cache(std::span<const Entry> entries) {
    auto cache = std::make_unique<Cache>();
    for (const Entry& entry : entries) {
        cache->add(entry);
    }
    return cache;
}
