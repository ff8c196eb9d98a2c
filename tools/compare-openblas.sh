#!/usr/bin/env bash
# Times a solution of the matrix-multiply lab beside OpenBLAS, on one core of an x86-64 machine.
# Usage: tools/compare-openblas.sh [SOLUTION.cpp]. The default is the staff's reference.
set -euo pipefail
root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/..")
lab=$root/labs/matrix-multiply
solution=$(realpath -e -- "${1:-$lab/staff/reference.cpp}")
if ! pkg-config --exists openblas; then
    echo "This comparison needs OpenBLAS: apt install libopenblas-dev pkg-config" >&2
    exit 3
fi
read -ra openblas <<<"$(pkg-config --cflags --libs openblas)"
scratch=$(mktemp -d)
trap 'rm -r -- "$scratch"' EXIT

# The machine lock that ./perflab takes, so that neither spoils the other's timings.
exec {lock}</sys/devices/system/cpu
flock "$lock"
g++ -std=c++20 -O3 -march=x86-64-v3 -Wall -Wextra -I"$lab" -I"$root/grader/harness/include" \
    "$lab/staff/tools/compare_openblas.cpp" "$solution" "${openblas[@]}" -o "$scratch/compare"

# The labs are built for AVX2, so OpenBLAS must not choose its AVX-512 kernel.
if grep -q avx512f /proc/cpuinfo; then
    export OPENBLAS_CORETYPE=${OPENBLAS_CORETYPE:-Haswell}
fi
last_cpu=$(grep -oP '^Cpus_allowed_list:.*\b\K\d+$' /proc/self/status)
OPENBLAS_NUM_THREADS=1 taskset -c "$last_cpu" "$scratch/compare"
