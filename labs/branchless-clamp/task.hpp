#pragma once

#include <cstdint>
#include <span>

// Lowers every sample that is above `limit` to `limit`, and leaves the others as they are.
// `samples` may have any length, zero included, and may start at any address.
void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit);
