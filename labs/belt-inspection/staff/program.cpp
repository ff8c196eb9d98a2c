// The checks of a belt inspection station. A job with no pixels has the result 0. Otherwise:
//
// exposure
//   The number of grey levels that occur at least `setting` times.
// focus
//   The sum of the differences between each pixel and the one VARIANT_focus_gap places on.
// contrast
//   The brightest pixel minus the darkest.
// dropouts
//   The number of pixels that are exactly `level`.
// edges
//   The number of pairs of neighbours of which just one is brighter than `level`.
// extent
//   The length from the first pixel that is brighter than `level` to the last, both included, or 0
//   if there is none.
// glare
//   The sum of the pixels, once each that is brighter than `level` has been replaced with
#if VARIANT_glare_halves
//   half of `level`, rounded down.
#else
//   `level`.
#endif
// shading
//   The sum of the pixels, once `level` is added to each. None counts for over VARIANT_ceiling.
// tone
//   The sum of the pixels, after the curve that `setting` selects. See curve_for().
// grade
//   The sum of (VARIANT_grade_scale * pixel + `level`) / `setting`, with each term rounded
#if VARIANT_grade_rounds_up
//   up.
#else
//   down.
#endif
// streak
//   Of all runs of `setting` pixels, the one with the lowest sum: that sum times 2^32, plus its
#if VARIANT_last_streak
//   offset in the job. Of equal runs, the last. A job with fewer pixels has the result 0.
#else
//   offset in the job. Of equal runs, the first. A job with fewer pixels has the result 0.
#endif
// noise_floor
//   The pixel at place (length - 1) * (`setting` % VARIANT_steps) / VARIANT_steps, from 0, with the
//   darkest first.
// archive
//   A checksum. It starts as `setting`. For each pixel, it is multiplied by VARIANT_multiplier and
//   the pixel is added, modulo 2^32.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <limits>
#include <vector>

#include "task.hpp"

namespace {

using Pixels = std::span<const std::uint8_t>;
using Histogram = std::array<std::uint32_t, 256>;
using Curve = std::function<std::uint8_t(std::uint8_t)>;

// The longest strip's sum fits in 32 bits.
std::uint32_t total(Pixels pixels) {
    std::uint32_t sum = 0;
    for (const std::uint8_t pixel : pixels) {
        sum += pixel;
    }
    return sum;
}

// Neighbouring pixels are often equal, so they take turns among four sets of counts.
Histogram histogram_of(Pixels pixels) {
    std::array<Histogram, 4> counts{};
    std::size_t done = 0;
    for (; done + 4 <= pixels.size(); done += 4) {
        for (std::size_t set = 0; set < 4; ++set) {
            ++counts[set][pixels[done + set]];
        }
    }
    for (; done < pixels.size(); ++done) {
        ++counts[0][pixels[done]];
    }
    Histogram merged;
    for (std::size_t grey = 0; grey < merged.size(); ++grey) {
        merged[grey] = counts[0][grey] + counts[1][grey] + counts[2][grey] + counts[3][grey];
    }
    return merged;
}

// The tone curves of the product recipes. `level` is the grey around which each one turns.
Curve curve_for(std::uint16_t recipe, std::uint8_t level) {
    switch (recipe % 4) {
        case 0:  // dark products on a bright belt
            return [](std::uint8_t pixel) -> std::uint8_t { return 255 - pixel; };
        case 1:  // silhouettes
            return [level](std::uint8_t pixel) -> std::uint8_t {
                return pixel > level ? VARIANT_silhouette : 0;
            };
        case 2:  // stains of either sign
            return [level](std::uint8_t pixel) -> std::uint8_t {
                return std::max(pixel, level) - std::min(pixel, level);
            };
        default:  // shiny foil
            return [level](std::uint8_t pixel) -> std::uint8_t { return (pixel + level) / 2; };
    }
}

// A copy of a job's pixels, for the checks that change them.
class WorkBuffer {
public:
    void load(Pixels pixels) { pixels_.assign(pixels.begin(), pixels.end()); }

    Pixels pixels() const { return pixels_; }

    void suppress_glare(std::uint8_t level) {
#if VARIANT_glare_halves
        const std::uint8_t replacement = level / 2;
#else
        const std::uint8_t replacement = level;
#endif
#if FIX_glare
        // A store that always happens needs no branch, so the compiler can vectorise the loop.
        for (std::uint8_t& pixel : pixels_) {
            pixel = pixel > level ? replacement : pixel;
        }
#else
        for (std::uint8_t& pixel : pixels_) {
            if (pixel > level) {
                pixel = replacement;
            }
        }
#endif
    }

    void set_lift(std::uint8_t lift) { lift_ = lift; }

    void lift_shadows() {
#if FIX_shading
        // A byte store might change any member, so take what the loop needs into locals first.
        const std::uint8_t lift = lift_;
        const std::uint8_t ceiling = ceiling_;
        for (std::uint8_t& pixel : pixels_) {
            pixel = static_cast<std::uint8_t>(std::min<unsigned>(pixel + lift, ceiling));
        }
#else
        for (std::size_t i = 0; i < pixels_.size(); ++i) {
            pixels_[i] =
                static_cast<std::uint8_t>(std::min<unsigned>(pixels_[i] + lift_, ceiling_));
        }
#endif
    }

    void apply_curve(const Curve& curve) {
#if FIX_tone
        // A pixel has only 256 values, so that many calls through the pointer are enough.
        std::array<std::uint8_t, 256> table;
        for (std::size_t grey = 0; grey < table.size(); ++grey) {
            table[grey] = curve(static_cast<std::uint8_t>(grey));
        }
        for (std::uint8_t& pixel : pixels_) {
            pixel = table[pixel];
        }
#else
        for (std::uint8_t& pixel : pixels_) {
            pixel = curve(pixel);
        }
#endif
    }

private:
    std::vector<std::uint8_t> pixels_;
    std::uint8_t lift_ = 0;
    std::uint8_t ceiling_ = VARIANT_ceiling;
};

class Station {
public:
    explicit Station(Pixels strip) : strip_(strip) {}

    std::uint64_t run(const Job& job) {
        using Handler = std::uint64_t (Station::*)(const Job&);
        // In the order of Check.
        static constexpr std::array<Handler, check_count> handlers{
            &Station::check_exposure,   &Station::check_focus,   &Station::check_contrast,
            &Station::count_dropouts,   &Station::count_edges,   &Station::product_extent,
            &Station::check_glare,      &Station::check_shading, &Station::check_tone,
            &Station::grade_surface,    &Station::find_streak,   &Station::noise_floor,
            &Station::archive_checksum,
        };
        if (job.length == 0) {
            return 0;
        }
        return (this->*handlers[static_cast<std::size_t>(job.check)])(job);
    }

private:
    Pixels pixels_of(const Job& job) const { return strip_.subspan(job.start, job.length); }

    // A well-exposed picture uses many grey levels.
    std::uint64_t check_exposure(const Job& job) {
        const Histogram counts = histogram_of(pixels_of(job));
        return std::ranges::count_if(counts,
                                     [&](std::uint32_t count) { return count >= job.setting; });
    }

    // A blurred picture changes little from one pixel to the next.
    std::uint64_t check_focus(const Job& job) {
        constexpr std::size_t gap = VARIANT_focus_gap;
        const Pixels pixels = pixels_of(job);
        int sum = 0;
        for (std::size_t i = gap; i < pixels.size(); ++i) {
            sum += std::abs(pixels[i] - pixels[i - gap]);
        }
        return sum;
    }

    std::uint64_t check_contrast(const Job& job) {
        std::uint8_t darkest = 255;
        std::uint8_t brightest = 0;
        for (const std::uint8_t pixel : pixels_of(job)) {
            darkest = std::min(darkest, pixel);
            brightest = std::max(brightest, pixel);
        }
        return brightest - darkest;
    }

    // A dead element of the sensor always gives the same grey.
    std::uint64_t count_dropouts(const Job& job) {
        const std::uint8_t level = job.level;
        std::uint32_t count = 0;
        for (const std::uint8_t pixel : pixels_of(job)) {
            count += pixel == level;
        }
        return count;
    }

    // A whole product has two edges, and a broken one has more.
    std::uint64_t count_edges(const Job& job) {
        const Pixels pixels = pixels_of(job);
        const std::uint8_t level = job.level;
        std::uint32_t edges = 0;
        for (std::size_t i = 1; i < pixels.size(); ++i) {
            edges += (pixels[i - 1] > level) != (pixels[i] > level);
        }
        return edges;
    }

    std::uint64_t product_extent(const Job& job) {
        const Pixels pixels = pixels_of(job);
        const auto is_product = [&](std::uint8_t pixel) { return pixel > job.level; };
        const auto first = std::find_if(pixels.begin(), pixels.end(), is_product);
        if (first == pixels.end()) {
            return 0;
        }
        return std::find_if(pixels.rbegin(), pixels.rend(), is_product).base() - first;
    }

    std::uint64_t check_glare(const Job& job) {
        buffer_.load(pixels_of(job));
        buffer_.suppress_glare(job.level);
        return total(buffer_.pixels());
    }

    std::uint64_t check_shading(const Job& job) {
        buffer_.load(pixels_of(job));
        buffer_.set_lift(job.level);
        buffer_.lift_shadows();
        return total(buffer_.pixels());
    }

    std::uint64_t check_tone(const Job& job) {
        buffer_.load(pixels_of(job));
        buffer_.apply_curve(curve_for(job.setting, job.level));
        return total(buffer_.pixels());
    }

    // `setting` is the width of one grade, on a finer scale than the sensor's.
    std::uint64_t grade_surface(const Job& job) {
        const std::uint32_t width = job.setting;
#if VARIANT_grade_rounds_up
        const std::uint32_t bias = job.level + width - 1;
#else
        const std::uint32_t bias = job.level;
#endif
        std::uint64_t sum = 0;
#if FIX_grade
        // Equal pixels have equal grades, so divide once for each grey level.
        const Histogram counts = histogram_of(pixels_of(job));
        for (std::uint32_t grey = 0; grey < counts.size(); ++grey) {
            sum += std::uint64_t{counts[grey]} * ((VARIANT_grade_scale * grey + bias) / width);
        }
#else
        for (const std::uint8_t pixel : pixels_of(job)) {
            sum += (VARIANT_grade_scale * pixel + bias) / width;
        }
#endif
        return sum;
    }

    // A scratch or a smear shows as a dark run.
    std::uint64_t find_streak(const Job& job) {
        const Pixels pixels = pixels_of(job);
        const std::size_t width = job.setting;
        if (pixels.size() < width) {
            return 0;
        }
        std::uint32_t lowest = std::numeric_limits<std::uint32_t>::max();
        std::size_t place = 0;
#if FIX_streak
        // Each run is the one before it, with one pixel added and one taken away.
        std::uint32_t all_but_last = total(pixels.first(width - 1));
#endif
        for (std::size_t offset = 0; offset + width <= pixels.size(); ++offset) {
#if FIX_streak
            const std::uint32_t sum = all_but_last + pixels[offset + width - 1];
            all_but_last = sum - pixels[offset];
#else
            std::uint32_t sum = 0;
            for (const std::uint8_t pixel : pixels.subspan(offset, width)) {
                sum += pixel;
            }
#endif
#if VARIANT_last_streak
            const bool is_darker = sum <= lowest;
#else
            const bool is_darker = sum < lowest;
#endif
            if (is_darker) {
                lowest = sum;
                place = offset;
            }
        }
        return std::uint64_t{lowest} << 32 | place;
    }

    // A low percentile tells the sensor's noise apart from real shadows.
    std::uint64_t noise_floor(const Job& job) {
        constexpr std::size_t steps = VARIANT_steps;
        const Pixels pixels = pixels_of(job);
        const std::size_t place = (pixels.size() - 1) * (job.setting % steps) / steps;
#if FIX_noise_floor
        // Counting the grey levels orders the pixels in one pass.
        const Histogram counts = histogram_of(pixels);
        std::size_t grey = 0;
        for (std::size_t seen = counts[0]; seen <= place; seen += counts[grey]) {
            ++grey;
        }
        return grey;
#else
        ordered_.assign(pixels.begin(), pixels.end());
        std::ranges::sort(ordered_);
        return ordered_[place];
#endif
    }

    // The archive uses this to notice a picture that was damaged on its way there.
    std::uint64_t archive_checksum(const Job& job) {
        constexpr std::uint32_t multiplier = VARIANT_multiplier;
        std::uint32_t checksum = job.setting;
        Pixels pixels = pixels_of(job);
#if FIX_archive
        // Each block's own checksum does not wait for the blocks before it.
        static constexpr auto powers = [] {
            std::array<std::uint32_t, 65> falling;  // from multiplier^64 down to 1
            falling.back() = 1;
            for (std::size_t i = falling.size() - 1; i > 0; --i) {
                falling[i - 1] = falling[i] * multiplier;
            }
            return falling;
        }();
        for (; pixels.size() >= 64; pixels = pixels.subspan(64)) {
            std::uint32_t block = 0;
            for (std::size_t i = 0; i < 64; ++i) {
                block += pixels[i] * powers[i + 1];
            }
            checksum = checksum * powers[0] + block;
        }
#endif
        for (const std::uint8_t pixel : pixels) {
            checksum = checksum * multiplier + pixel;
        }
        return checksum;
    }

    Pixels strip_;
    WorkBuffer buffer_;
#if !FIX_noise_floor
    std::vector<std::uint8_t> ordered_;
#endif
};

}  // namespace

void inspect(std::span<const std::uint8_t> strip, std::span<const Job> jobs,
             std::span<std::uint64_t> results) {
    Station station(strip);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        results[i] = station.run(jobs[i]);
    }
}
