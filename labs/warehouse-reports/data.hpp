// What a timed day is like. Each variant's data.cpp has its own figures.
#pragma once

struct Load {
    unsigned requests;
    unsigned count;  // in each request
};

struct Day {
    unsigned aisles;
    unsigned shelves;  // in each aisle
    unsigned slots;    // on each shelf
    unsigned prices;
    unsigned serial_limit;
    Load turnover;
    Load best_line;
    unsigned lines_compared;
    Load backlog;
    Load reorder;
    Load picked;
    Load busy_aisles;
    Load packing;
    Load quote;
    Load on_hand;
    Load repeats;
};

extern const Day timed_day;
