#include "data.hpp"

const Shift timed_shift{
    .brightness = VARIANT_brightness,
    .speckle = VARIANT_speckle,
    .exposure = {VARIANT_exposure_jobs, VARIANT_exposure_pixels},
    .focus = {VARIANT_focus_jobs, VARIANT_focus_pixels},
    .contrast = {VARIANT_contrast_jobs, VARIANT_contrast_pixels},
    .dropouts = {VARIANT_dropouts_jobs, VARIANT_dropouts_pixels},
    .edges = {VARIANT_edges_jobs, VARIANT_edges_pixels},
    .extent = {VARIANT_extent_jobs, VARIANT_extent_pixels},
    .glare = {VARIANT_glare_jobs, VARIANT_glare_pixels},
    .glare_margin = VARIANT_glare_margin,
    .shading = {VARIANT_shading_jobs, VARIANT_shading_pixels},
    .tone = {VARIANT_tone_jobs, VARIANT_tone_pixels},
    .grade = {VARIANT_grade_jobs, VARIANT_grade_pixels},
    .streak = {VARIANT_streak_jobs, VARIANT_streak_pixels},
    .streak_width = VARIANT_streak_width,
    .noise_floor = {VARIANT_floor_jobs, VARIANT_floor_pixels},
    .archive = {VARIANT_archive_jobs, VARIANT_archive_pixels},
};
