#pragma once

#include <cstdint>
#include <memory>
#include <span>

using Inode = std::uint32_t;  // identifies a file or a directory; any value but `missing`
using Name = std::uint32_t;   // stands for one part of a path, such as "src"; any value
constexpr Inode missing = 0;

// In this directory, this name leads to this inode.
struct Entry {
    Inode directory;
    Name name;
    Inode inode;
};

// The directory entries that a file server keeps in memory. There are at most a million.
class NameCache {
public:
    virtual ~NameCache() = default;

    // The cache holds no entry with the same directory and name.
    virtual void add(Entry entry) = 0;

    // Forgets this one entry. Does nothing if the cache does not hold it.
    virtual void remove(Inode directory, Name name) = 0;

    // Where the name leads, or `missing` if the cache holds no such entry.
    virtual Inode find(Inode directory, Name name) const = 0;
};

// Opens a cache as if by adding each of these entries. This is not timed.
std::unique_ptr<NameCache> open_cache(std::span<const Entry> entries);
