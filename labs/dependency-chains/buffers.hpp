#pragma once

#include "perflab/buffers.hpp"
#include "task.hpp"

struct Buffers : perflab::BufferSet {
    Input<float> samples{this, "samples"};
    Input<double> frequencies{this, "frequencies"};
    Output<double> powers{this, "powers"};

    void call() { measure_tones(samples, frequencies, powers); }
};
