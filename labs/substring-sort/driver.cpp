#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct SortDriver : perflab::Driver<Buffers> {
    void call() override { sort_substrings(io.strand, io.starts, io.length[0]); }
};

}  // namespace

std::unique_ptr<perflab::AnyDriver> perflab::make_driver() {
    return std::make_unique<SortDriver>();
}
