#!/usr/bin/env bash
# Checks formatting, lints and types. With --fix, rewrites the formatting first.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.."
tools/setup.sh --tests
PATH=$PWD/.venv/bin:$PATH

# A slot is the student's own.
mapfile -t cpp < <(find grader labs -name '*.[ch]pp' ! -name solution.cpp)
if [[ ${1:-} == --fix ]]; then
    ruff format --quiet
    ruff check --quiet --fix-only
    clang-format -i "${cpp[@]}"
fi
ruff format --check
ruff check
clang-format --dry-run --Werror "${cpp[@]}"
mypy
find grader/harness -name '*.cpp' -print0 | xargs -0 -P "$(nproc)" -I{} \
    clang-tidy --quiet {} -- -std=c++20 -Wall -Wextra -Igrader/harness -Igrader/harness/include
