// What a timed shift is like. Each variant's data.cpp has its own figures.
#pragma once

struct Load {
    unsigned jobs;
    unsigned pixels;  // in each job
};

struct Shift {
    unsigned brightness;  // of the belt
    unsigned speckle;     // a pixel is up to this much brighter than that, at random
    Load exposure;
    Load focus;
    Load contrast;
    Load dropouts;
    Load edges;
    Load extent;
    Load glare;
    unsigned glare_margin;  // the level of those jobs, as a percentage of the speckle
    Load shading;
    Load tone;
    Load grade;
    Load streak;
    unsigned streak_width;
    Load noise_floor;
    Load archive;
};

extern const Shift timed_shift;
