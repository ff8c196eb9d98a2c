#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

inline constexpr std::size_t max_strip_pixels = std::size_t{1} << 20;

enum class Check : std::uint8_t {
    exposure,
    focus,
    contrast,
    dropouts,
    edges,
    extent,
    glare,
    shading,
    tone,
    grade,
    streak,
    noise_floor,
    archive,
};
inline constexpr std::size_t check_count = 13;

// One check of the pixels strip[start] to strip[start + length - 1]. There may be none.
struct Job {
    Check check;
    std::uint8_t level;     // a grey level
    std::uint16_t setting;  // at least 1
    std::uint32_t start;
    std::uint32_t length;
};

// Sets results[i] to the result of jobs[i]. The rules of each check are at the top of your
// variant's starter. Every job lies within the strip, which has at most max_strip_pixels.
void inspect(std::span<const std::uint8_t> strip, std::span<const Job> jobs,
             std::span<std::uint64_t> results);
