// Wrong: both threads count into one table, with no lock.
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
    Tally own(query);
    std::thread helper([&] { scan_pieces(log, next_piece, helper_buffer.data(), own); });
    scan_pieces(log, next_piece, own_buffer.data(), own);
    helper.join();
    return write_table(own, query);
}
