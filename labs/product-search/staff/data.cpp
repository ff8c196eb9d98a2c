#include "data.hpp"

const Second timed_second{
    .products_on_sale = VARIANT_products_on_sale,
    .word_percent = VARIANT_word_percent,
    .in_stock = {VARIANT_in_stock_steps, VARIANT_in_stock_count},
    .cheapest = {VARIANT_cheapest_steps, VARIANT_cheapest_count},
    .best_rated = {VARIANT_best_rated_steps, VARIANT_best_rated_count},
    .filter = {VARIANT_filter_steps, VARIANT_filter_count},
    .price_limit = VARIANT_price_limit,
    .bargains = {VARIANT_bargains_steps, VARIANT_bargains_count},
    .popular = {VARIANT_popular_steps, VARIANT_popular_count},
    .tokens = {VARIANT_tokens_steps, VARIANT_tokens_count},
    .numbers = {VARIANT_numbers_steps, VARIANT_numbers_count},
    .mentions = {VARIANT_mentions_steps, VARIANT_mentions_count},
    .phrase_length = VARIANT_phrase_length,
    .sale_items = {VARIANT_sale_items_steps, VARIANT_sale_items_count},
    .banners = {VARIANT_banners_steps, VARIANT_banners_count},
};
