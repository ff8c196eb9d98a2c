#!/usr/bin/env bash
# Installs what the tests need, and runs them. With --quick first, only those that need no compiler,
# Docker or browser. Other arguments go to pytest.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.."
if [[ ${1:-} == --quick ]]; then
    bash tools/setup.sh --quick-tests
    exec .venv/bin/python -P -m pytest -p quick -n 2 "${@:2}"
fi
bash tools/setup.sh --tests
exec .venv/bin/python -P -m pytest -p lanes -n 2 --dist loadgroup "$@"
