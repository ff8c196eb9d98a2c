"""Resource limits for compiling one submission. docs/grading.md states them."""

# Several times what <bits/stdc++.h>, <immintrin.h> and <regex> need together under the sanitizers.
COMPILE_MIB = 2048
PROGRAM_MIB = 64
COMPILERS_AT_ONCE = 2

# Each of three builds has an object file and a program. The container has room beyond all of
# these limits, so running out of disk or memory there is never the submission's fault.
WORK_MIB = 7 * PROGRAM_MIB
LANE_MIB = COMPILE_MIB + WORK_MIB + 256  # a lane has one core, and so one compiler at a time
CONTAINER_MIB = COMPILERS_AT_ONCE * COMPILE_MIB + WORK_MIB + 512
