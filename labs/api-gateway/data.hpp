// What a timed second of traffic is like. Each variant's data.cpp has its own figures.
#pragma once

// In each step, both workers take a batch of this many requests through the stage.
struct Load {
    unsigned steps;
    unsigned requests;
};

struct Traffic {
    unsigned revoked_keys;
    unsigned error_percent;
    Load validate;
    Load fingerprint;
    Load slowest;
    Load authorise;
    Load firewall;
    Load route;
    Load meter;
    Load bandwidth;
    Load quota;
    Load journal;
};

extern const Traffic timed_traffic;
