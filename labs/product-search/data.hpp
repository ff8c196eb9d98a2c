// What a timed second of visits is like. Each variant's data.cpp has its own figures.
#pragma once

// In each step, both workers answer a query of that kind, with this `count`.
struct Load {
    unsigned steps;
    unsigned count;
};

struct Second {
    unsigned products_on_sale;
    unsigned word_percent;  // of the tokens in the text. The others are numbers.
    Load in_stock;
    Load cheapest;
    Load best_rated;
    Load filter;
    unsigned price_limit;  // the setting of those queries
    Load bargains;
    Load popular;
    Load tokens;
    Load numbers;
    Load mentions;
    unsigned phrase_length;
    Load sale_items;
    Load banners;
};

extern const Second timed_second;
