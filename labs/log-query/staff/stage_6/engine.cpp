// Stage 6 has the final scanner, and still starts a thread in every call.
#include <atomic>
#include <thread>

#include "pieces.hpp"
#include "table.hpp"
#include "task.hpp"

std::string run_query(int log, const Query& query) {
    // Kept between calls, so that their pages fault only once.
    static PieceBuffer own_buffer;
    static PieceBuffer helper_buffer;
    std::atomic<std::size_t> next_piece = 0;
    // Each on cache lines of its own.
    alignas(128) Tally own(query);
    alignas(128) Tally helpers(query);
    std::thread helper([&] { scan_pieces(log, next_piece, helper_buffer.data(), helpers); });
    scan_pieces(log, next_piece, own_buffer.data(), own);
    helper.join();
    own.lines += helpers.lines;
    own.matched += helpers.matched;
    own.groups.merge(helpers.groups);
    return write_table(own, query);
}
