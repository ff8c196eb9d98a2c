#pragma once

#include <span>

// Sets powers[k] to the power of frequencies[k] in the recording: the squared magnitude of the
// sum, over every t, of samples[t] * exp(-2 pi i * frequencies[k] * t).
//
// Samples lie from -1 to 1. Frequencies are in cycles for each sample, from 0.001 to 0.499, in any
// order. `powers` is as long as `frequencies`. There are at most 250,000 samples, and any number of
// frequencies. Either span may be empty.
//
// A power may differ from the exact one by a millionth of (that power + the number of samples).
void measure_tones(std::span<const float> samples, std::span<const double> frequencies,
                   std::span<double> powers);
