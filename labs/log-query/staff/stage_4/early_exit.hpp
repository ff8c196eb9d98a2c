// Stage 4 has two threads, and still reads every line to its end.
#pragma once

inline constexpr bool leaves_early = false;
