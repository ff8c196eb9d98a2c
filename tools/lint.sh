#!/usr/bin/env bash
# Checks formatting, lints and types. With --fix, rewrites the formatting first.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.."
bash tools/setup.sh --tests
PATH=$PWD/.venv/bin:$PATH

# A slot is the student's own.
mapfile -t cpp < <(find experiments grader labs -name '*.[ch]pp' ! -name solution.cpp ! -path 'labs/*/solution/*')
if [[ ${1:-} == --fix ]]; then
    ruff format --quiet
    ruff check --quiet --fix-only
    clang-format -i "${cpp[@]}"
fi
ruff format --check
ruff check
clang-format --dry-run --Werror "${cpp[@]}"
mypy
PYTHONPATH=grader lint-imports --no-cache
zizmor --quiet --offline .github/workflows
# actionlint has no package in Debian, and none on PyPI from its makers.
PATH=$PATH:$PWD/build/actionlint/bin
if ! type -P actionlint >/dev/null; then
    if type -P micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$PWD/build/actionlint" -c conda-forge actionlint=1.7.12
    elif type -P go >/dev/null; then
        GOBIN=$PWD/build/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
    else
        echo "Install actionlint, or micromamba or Go with which to fetch it." >&2
        exit 3
    fi
fi
actionlint .github/workflows/*.yml
find grader/harness -name '*.cpp' -print0 | xargs -0 -P "$(nproc)" -I{} \
    clang-tidy --quiet {} -- -std=c++20 -Wall -Wextra -Igrader/harness -Igrader/harness/include
