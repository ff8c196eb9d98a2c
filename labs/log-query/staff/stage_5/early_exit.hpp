// Stage 5 leaves a line once it has every field, or has failed a condition.
#pragma once

inline constexpr bool leaves_early = true;
