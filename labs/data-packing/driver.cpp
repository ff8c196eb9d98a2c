#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct ArchiveDriver : perflab::Driver<Buffers> {
    std::unique_ptr<Archive> archive;

    void prepare() override { archive = open_archive(io.history); }

    void call() override {
        const bool empty = io.history.size() == 0;
        for (std::size_t i = 0; i < io.queries.size(); ++i) {
            const Query& query = io.queries[i];
            io.counts[i] = archive->count_similar(query.now, query.limit);
            io.recalled[i] = empty ? Recalled{} : comparable(archive->recall(query.hour));
        }
    }
};

}  // namespace

PERFLAB_DRIVER(ArchiveDriver)
