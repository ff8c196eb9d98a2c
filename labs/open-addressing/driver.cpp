#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct CacheDriver : perflab::Driver<Buffers> {
    std::unique_ptr<NameCache> cache;

    void prepare() override { cache = open_cache(io.entries); }

    void call() override {
        for (const Entry& entry : io.removed) {
            cache->remove(entry.directory, entry.name);
        }
        for (const Entry& entry : io.added) {
            cache->add(entry);
        }
        std::ranges::transform(io.paths, io.inodes.begin(),
                               [&](const Path& path) { return resolve(path); });
    }

    Inode resolve(const Path& path) const {
        Inode at = path.start;
        for (std::size_t i = 0; i < path.length && at != missing; ++i) {
            at = cache->find(at, path.names[i]);
        }
        return at;
    }
};

}  // namespace

PERFLAB_DRIVER(CacheDriver)
