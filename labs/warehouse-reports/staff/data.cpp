#include "data.hpp"

const Day timed_day{
    .aisles = VARIANT_aisles,
    .shelves = VARIANT_shelves,
    .slots = VARIANT_slots,
    .prices = VARIANT_prices,
    .serial_limit = VARIANT_serial_limit,
    .turnover = {VARIANT_turnover_requests, VARIANT_turnover_days},
    .best_line = {VARIANT_best_line_requests, VARIANT_best_line_days},
    .lines_compared = VARIANT_lines_compared,
    .backlog = {VARIANT_backlog_requests, VARIANT_backlog_orders},
    .reorder = {VARIANT_reorder_requests, VARIANT_reorder_products},
    .picked = {VARIANT_picked_requests, VARIANT_picked_scans},
    .busy_aisles = {VARIANT_aisle_requests, VARIANT_aisle_scans},
    .packing = {VARIANT_packing_requests, VARIANT_packing_scans},
    .quote = {VARIANT_quote_requests, VARIANT_quote_scans},
    .on_hand = {VARIANT_on_hand_requests, VARIANT_on_hand_scans},
    .repeats = {VARIANT_repeats_requests, VARIANT_repeats_scans},
};
