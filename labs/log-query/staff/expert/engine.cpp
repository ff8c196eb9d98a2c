#include <malloc.h>

#include <atomic>

#include "helper.hpp"
#include "pieces.hpp"
#include "table.hpp"
#include "task.hpp"

std::string run_query(int log, const Query& query) {
    // Kept between calls, so that their pages fault only once.
    static PieceBuffer own_buffer;
    static PieceBuffer helper_buffer;
    static Helper helper;
    [[maybe_unused]] static const bool heap_keeps_its_pages =
        mallopt(M_TRIM_THRESHOLD, 32 << 20) && mallopt(M_MMAP_THRESHOLD, 4 << 20);
    std::atomic<std::size_t> next_piece = 0;
    // Each on cache lines of its own.
    alignas(128) Tally own(query);
    alignas(128) Tally helpers(query);
    helper.run([&] { scan_pieces(log, next_piece, helper_buffer.data(), helpers); },
               [&] { scan_pieces(log, next_piece, own_buffer.data(), own); });
    own.lines += helpers.lines;
    own.matched += helpers.matched;
    own.groups.merge(helpers.groups);
    return write_table(own, query);
}
