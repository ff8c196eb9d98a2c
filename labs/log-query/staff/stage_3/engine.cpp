// Stage 3 builds no tree, reads every line to its end, and has one thread.
#include "pieces.hpp"
#include "table.hpp"
#include "task.hpp"

std::string run_query(int log, const Query& query) {
    static PieceBuffer buffer;
    std::atomic<std::size_t> next_piece = 0;
    Tally tally(query);
    scan_pieces(log, next_piece, buffer.data(), tally);
    return write_table(tally, query);
}
